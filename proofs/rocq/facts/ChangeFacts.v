(* The definitions for changes of coordinates, and that values fix an affine function. *)
From Ands Require Import Extensions Combinations.
From Ands Require Fact.

Theorem equal_functions : Fact.equal_functions.
Proof.
  intros setting r f f' Same. change (forall x, value f x = value f' x) in Same.
  assert (Offset : f O O = f' O O).
  { generalize (Same (mzero n 1)).
    rewrite !value_entries, !sum_zero by (intros; entries; ring). lra. }
  apply mat_eq. intros [|] [|j] ? ?; try lia; [easy|].
  generalize (Same (mk n 1 (fun i _ => when (i = j) 1 0))).
  rewrite !value_entries, !(sum_single n _ j) by (intros; entries; ring || lia). entries. lra.
Qed.

Theorem iterating : Fact.iterating.
Proof.
  intros setting r D d x. unfold iterated. cases.
  - now replace (Z.to_nat d) with O by lia.
  - now replace (Z.to_nat d) with (S (Z.to_nat (d - 1))) by lia.
Qed.

(* The rest hold by unfolding. *)

Theorem invertibility : Fact.invertibility.
Proof. intros setting r; reflexivity. Qed.

Theorem composing : Fact.composing.
Proof. intros setting r; reflexivity. Qed.

Theorem pruning : Fact.pruning.
Proof. intros setting r; reflexivity. Qed.

Theorem matching_units : Fact.matching_units.
Proof. intros setting r; reflexivity. Qed.
