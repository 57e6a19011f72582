(* Lemma 4.3, from its form for real coefficients. *)
From Ands Require Import Sussmann Combinations.
From Ands Require Fact.

Theorem lemma_4_3_conclusion : Fact.lemma_4_3_conclusion.
Proof.
  intros setting r S b [[Slopes Apart] Vanishes].
  set (label k := (Z.of_nat k + 1)%Z).
  assert (Each : forall i, (i < n)%nat ->
    b i O = 0 /\ forall k, (k < length S)%nat -> weight S (label k) i O = 0).
  { intros i Hi.
    destruct (sussmann n (length S) (fun k j => argument S (label k) O (1 + j)%nat)
      (fun k => argument S (label k) O O) (fun k => weight S (label k) i O) (fun _ => 0) (b i O))
      as (? & _ & ?); [| | |easy]; unfold label.
    - intros k Hk Flat. apply (Slopes (Z.of_nat k + 1)%Z); [bounds|].
      apply mat_eq; intros i' j ? ?. replace i' with O by lia. unfold slope; entries. auto.
    - intros j k s Hj Hk Other Sign [Offset Slope].
      apply (Apart (Z.of_nat j + 1)%Z (Z.of_nat k + 1)%Z); [bounds | lia |].
      destruct Sign as [-> | ->]; [left | right]; apply mat_eq; intros [|] [|h] ? ?; try lia;
        entries; try lra; specialize (Slope h ltac:(lia)); cbn [Nat.add] in *; lra.
    - intros x. specialize (Vanishes (mk n 1 (fun j _ => x j))).
      generalize (f_equal (fun A : Mat _ _ => A i O) Vanishes).
      unfold total, combination, sum_upto, size, inner. entries. rewrite Nat2Z.id. intros Zero.
      rewrite (sum_zero n), Rplus_0_r, Rplus_comm, <- Zero by (intros; ring).
      f_equal. apply sum_ext; intros. rewrite value_entries, Rmult_comm. do 3 f_equal.
      apply sum_ext; intros. now entries. }
  split; [|intros k Hk]; apply column_eq; intros i Hi; entries; [now apply Each|].
  replace k with (label (Z.to_nat (k - 1))) by (unfold label; bounds). apply Each; bounds.
Qed.
