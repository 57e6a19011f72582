(* The definitions of nearness, and of models with any linear part or logistic units. *)
From Ands Require Import Extensions Counting.
From Ands Require Fact.

Lemma column_sum_unfolded {setting : Setting} d v :
  column_sum d v = when (d <= 0)%Z (mzero n 1) (madd (column_sum (d - 1) v) (v d)).
Proof.
  cases; apply column_eq; intros; unfold column_sum; entries.
  - unfold sum_upto. now replace (Z.to_nat d) with O by lia.
  - rewrite <- (Z.sub_add 1 d) at 1. now rewrite sum_upto_last, Z.sub_add by lia.
Qed.

Theorem logistic_sum : Fact.logistic_sum.
Proof. intros setting r S d x. unfold logistic_total. now rewrite column_sum_unfolded at 1. Qed.

Theorem weight_sum : Fact.weight_sum.
Proof. intros setting r S d. apply column_sum_unfolded. Qed.

Theorem coordinates_are_linear : Fact.coordinates_are_linear.
Proof. intros setting r j Hj. unfold upto, unit in *. now entries. Qed.

Theorem near_columns : Fact.near_columns.
Proof.
  intros setting r x y epsilon. split.
  - intros Near alpha. rewrite !column_entry. apply Near; [apply inside | lia].
  - intros Near i j Hi Hj. replace j with O by lia.
    specialize (Near (Build_Index n i Hi)). now rewrite !column_entry in Near.
Qed.

Theorem near_rows : Fact.near_rows.
Proof.
  intros setting r f f' epsilon. split.
  - intros Near. split; [|intros i j ? ?]; entries; apply Near; lia.
  - intros [Offset Slope] [|] [|j] ? ?; try lia.
    + revert Offset. now entries.
    + generalize (Slope j O ltac:(lia) ltac:(lia)). now entries.
Qed.

(* The rest hold by unfolding. *)

Theorem logistic_function : Fact.logistic_function.
Proof. intros setting r; reflexivity. Qed.

Theorem tanh_field : Fact.tanh_field.
Proof. intros setting r; reflexivity. Qed.

Theorem logistic_field : Fact.logistic_field.
Proof. intros setting r; reflexivity. Qed.

Theorem stretching : Fact.stretching.
Proof. intros setting r; reflexivity. Qed.

Theorem rescaling : Fact.rescaling.
Proof. intros setting r; reflexivity. Qed.

Theorem twins : Fact.twins.
Proof. intros setting r; reflexivity. Qed.

Theorem near_representations : Fact.near_representations.
Proof. intros setting r; reflexivity. Qed.

Theorem clearance : Fact.clearance.
Proof. intros setting r; reflexivity. Qed.
