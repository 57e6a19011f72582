(* The facts about permutations and counting. *)
From Ands Require Import Pairs.
From Ands Require Fact.
Local Open Scope Z_scope.

Theorem permutations : Fact.permutations.
Proof. intros setting r; reflexivity. Qed.

Theorem inverses : Fact.inverses.
Proof. intros setting r sigma d P l. now apply inverse_right. Qed.

Theorem pigeonhole : Fact.pigeonhole.
Proof.
  intros setting r sigma d d' (Places & Into & One).
  destruct (Z_le_gt_dec 0 d); [|lia].
  apply (enough_places d) with sigma; auto; lia.
Qed.

Theorem pairs_listed : Fact.pairs_listed.
Proof.
  intros setting r d sigma lam [Hd P]. destruct (Z_of_nat_complete d) as [m ->]; [lia|].
  destruct (every_pair_coded m sigma lam P) as (c & Range & Agrees). exists (c + 1).
  unfold nth_permutation, nth_subset. rewrite Nat2Z.id, Z.add_simpl_r. fold (codes m).
  split; [labels|]. split; [now apply coded_permutes | exact Agrees].
Qed.

Theorem pairs_differ : Fact.pairs_differ.
Proof.
  intros setting r d j j' (Hd & Hj & Hj'). destruct (Z_of_nat_complete d) as [m ->]; [lia|].
  unfold nth_permutation, nth_subset. rewrite Nat2Z.id. fold (codes m) in Hj, Hj'. split.
  - apply coded_permutes; labels.
  - intros Same. apply codes_differ in Same; labels.
Qed.

Theorem powers : Fact.powers.
Proof.
  intros setting r d k. unfold power. cases; [now rewrite Z.max_l|].
  rewrite <- Z.pow_succ_r by lia. f_equal; lia.
Qed.

Theorem factorials : Fact.factorials.
Proof.
  intros setting r d. unfold factorial. cases; [now replace (Z.to_nat d) with O by lia|].
  replace (Z.to_nat d) with (S (Z.to_nat (d - 1))) by lia. cbn [fact]. nia.
Qed.
