(* The codes below 2^d d! list each pair of a permutation and a subset of d labels once. *)
From Ands Require Export Counting.
Local Open Scope Z_scope.

Definition codes (d : nat) := power 2 (Z.of_nat d) * factorial (Z.of_nat d).

Lemma codes_next d : codes (S d) = codes d * (Z.of_nat d + 1) * 2.
Proof.
  unfold codes, power, factorial. rewrite !Z.max_r, !Nat2Z.id, Nat2Z.inj_succ, Z.pow_succ_r by lia.
  cbn [fact]. lia.
Qed.

Definition code (d : nat) rest l member := (rest * (Z.of_nat d + 1) + (l - 1)) * 2 + member.

Lemma digits d c : 0 <= c < codes (S d) -> exists rest l member,
  0 <= rest < codes d /\ upto l (Z.of_nat d + 1) /\ 0 <= member < 2 /\ c = code d rest l member.
Proof.
  rewrite codes_next; intros. unfold code, upto. set (D := Z.of_nat d + 1) in *.
  exists (c / 2 / D), ((c / 2) mod D + 1), (c mod 2).
  pose proof (Z.div_mod c 2). pose proof (Z.mod_pos_bound c 2).
  pose proof (Z.div_mod (c / 2) D). pose proof (Z.mod_pos_bound (c / 2) D).
  assert (0 < D) by lia. split; [split|lia].
  - apply Z.div_pos; lia.
  - apply Z.div_lt_upper_bound; lia.
Qed.

Lemma decoded d rest l member k : upto l (Z.of_nat d + 1) -> 0 <= member < 2 ->
  coded_permutation (S d) (code d rest l member) k
    = when (k = Z.of_nat d + 1) l (skip l (coded_permutation d rest k)) /\
  coded_subset (S d) (code d rest l member) k
    = when (k = Z.of_nat d + 1) member (coded_subset d rest k).
Proof.
  unfold upto, code; intros. cbn [coded_permutation coded_subset].
  replace (Z.of_nat (S d)) with (Z.of_nat d + 1) by lia. set (D := Z.of_nat d + 1) in *.
  rewrite <- (Z.div_unique_pos _ 2 (rest * D + (l - 1)) member) by lia.
  rewrite <- (Z.mod_unique_pos _ 2 (rest * D + (l - 1)) member) by lia.
  rewrite <- (Z.div_unique_pos _ D rest (l - 1)), <- (Z.mod_unique_pos _ D rest (l - 1)) by lia.
  now rewrite Z.sub_add.
Qed.

Ltac decode :=
  repeat first
    [ rewrite (fun d rest l b k Hl Hb => proj1 (decoded d rest l b k Hl Hb)) by assumption
    | rewrite (fun d rest l b k Hl Hb => proj2 (decoded d rest l b k Hl Hb)) by assumption ].

Lemma coded_permutes d c : 0 <= c < codes d -> permutation (coded_permutation d c) (Z.of_nat d).
Proof.
  revert c; induction d; intros c Hc; [split; red; intros; labels|].
  destruct (digits _ _ Hc) as (rest & l & b & Rest & Hl & Hb & ->).
  destruct (IHd rest Rest) as [Into One]. split.
  - intros k Hk. decode. specialize (Into k). labels.
  - intros k k' Hk. decode. specialize (One k k'). labels.
Qed.

Lemma every_pair_coded d sigma (lam : IntegerFunction) : permutation sigma (Z.of_nat d) ->
  exists c, 0 <= c < codes d /\ forall k, upto k (Z.of_nat d) ->
    coded_permutation d c k = sigma k /\ (coded_subset d c k = 1 <-> lam k = 1).
Proof.
  revert sigma; induction d; intros sigma P; [exists 0; split; [easy | intros; labels]|].
  replace (Z.of_nat (S d)) with (Z.of_nat d + 1) in * by lia. destruct P as [Into One].
  destruct (without_last sigma _ _ (Nat2Z.is_nonneg d) Into One) as (Last & Rest & Back).
  rewrite Z.add_simpl_r in Rest. destruct (IHd _ Rest) as (rest & Range & Agrees).
  set (b := when (lam (Z.of_nat d + 1) = 1) 1 0). assert (0 <= b < 2) by (unfold b; labels).
  exists (code d rest (sigma (Z.of_nat d + 1)) b). split.
  - rewrite codes_next. unfold code, upto in *. clearbody b. clear Agrees Back. nia.
  - intros k Hk. decode. destruct (Z.eq_dec k (Z.of_nat d + 1)) as [->|].
    + rewrite !when_true by easy. unfold b; labels.
    + rewrite !when_false by easy. destruct (Agrees k) as [-> ?]; [labels|].
      rewrite Back by labels. easy.
Qed.

Lemma codes_differ d c c' : 0 <= c < codes d -> 0 <= c' < codes d ->
  (forall k, upto k (Z.of_nat d) -> coded_permutation d c k = coded_permutation d c' k /\
    (coded_subset d c k = 1 <-> coded_subset d c' k = 1)) -> c = c'.
Proof.
  revert c c'; induction d; intros c c' Hc Hc' Same; [change (codes 0) with 1 in *; lia|].
  destruct (digits _ _ Hc) as (rest & l & b & Rest & Hl & Hb & ->).
  destruct (digits _ _ Hc') as (rest' & l' & b' & Rest' & Hl' & Hb' & ->). clear Hc Hc'.
  assert (l = l' /\ b = b') as [<- <-].
  { generalize (Same (Z.of_nat d + 1)). decode. rewrite !when_true by easy. labels. }
  f_equal. apply IHd; auto. intros k Hk.
  generalize (Same k). decode. rewrite !(when_false (k = _)) by labels. labels.
Qed.
