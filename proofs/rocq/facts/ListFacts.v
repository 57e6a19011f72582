(* The facts about lists of terms and their sums. *)
From Ands Require Import Combinations.
From Ands Require Fact.

Theorem sizes : Fact.sizes.
Proof. intros setting r S. bounds. Qed.

Theorem equal_lists : Fact.equal_lists.
Proof. intros setting r S U [? ?]. now apply list_eq. Qed.

Theorem one_term : Fact.one_term.
Proof. intros setting r; reflexivity. Qed.

Theorem dropping : Fact.dropping.
Proof. intros setting r S l Hl. split; intros; now items. Qed.

Theorem adding : Fact.adding.
Proof. intros setting r S j v. split; intros; now items. Qed.

Theorem extending : Fact.extending.
Proof. intros setting r S f v. split; intros; now items. Qed.

Theorem joining : Fact.joining.
Proof. intros setting r S U. split; intros; now items. Qed.

Theorem sign_equivalence : Fact.sign_equivalence.
Proof. intros setting r; reflexivity. Qed.

Theorem separation : Fact.separation.
Proof. intros setting r; reflexivity. Qed.

Theorem empty_sum : Fact.empty_sum.
Proof.
  intros setting r S x Empty. apply column_eq; intros. rewrite total_entry, Empty by easy.
  now entries.
Qed.

Theorem taking_out : Fact.taking_out.
Proof.
  intros setting r S l x Hl. apply column_eq; intros. entries.
  rewrite !total_entry, (sum_upto_without _ l) by easy. items.
  f_equal. apply sum_upto_ext; intros. unfold term. now items.
Qed.

Theorem two_sums : Fact.two_sums.
Proof.
  intros setting r S U x. apply column_eq; intros. entries. rewrite !total_entry by easy. items.
  rewrite sum_upto_split by bounds. f_equal; apply sum_upto_ext; intros; unfold term; items.
  - now rewrite !when_true by bounds.
  - now rewrite !when_false, Z.add_simpl_l by bounds.
Qed.

Theorem termwise : Fact.termwise.
Proof.
  intros setting r S U x [Size Same]. apply column_eq; intros. rewrite !total_entry, Size by easy.
  apply sum_upto_ext; intros. now rewrite Same.
Qed.

Theorem reordering : Fact.reordering.
Proof.
  intros setting r S U sigma x (Size & P & Same). apply column_eq; intros.
  rewrite !total_entry, Size, sum_upto_reordered with (sigma := sigma) by (easy || bounds).
  apply sum_upto_ext; intros. now rewrite <- Same.
Qed.

Theorem coordinates : Fact.coordinates.
Proof.
  intros setting r j Hj. unfold upto, unit in *. split.
  - intros E. generalize (f_equal (fun A : Mat _ _ => A O (Z.to_nat (j - 1))) E). entries. lra.
  - intros k Hk Other [E|E];
      generalize (f_equal (fun A : Mat _ _ => A O (Z.to_nat j)) E); entries; lra.
Qed.

Theorem square_by_columns : Fact.square_by_columns.
Proof.
  intros setting r D. repeat split; intros; items; try easy.
  apply column_eq; intros. unfold total. rewrite combination_entry by easy. entries.
  apply sum_ext; intros. rewrite column_at, value_unit by easy. now entries.
Qed.

Theorem product_by_columns : Fact.product_by_columns.
Proof. intros setting r C A. split; [now items | apply combination_as_product]. Qed.

Theorem lists_as_matrices : Fact.lists_as_matrices.
Proof.
  intros setting r. split.
  - intros S Size. do 2 eexists. now apply as_matrices.
  - intros S [Size Units]. exists (weight_matrix n S). apply list_eq; [now items|].
    rewrite Size; intros. items. rewrite column_of_weights; auto.
Qed.

Theorem equal_matrices : Fact.equal_matrices.
Proof.
  intros setting r. split; [intros D D'; apply same_columns|].
  intros C A C' A' E. split; [exact (same_columns _ _ _ _ E)|]. apply mat_eq; intros i j ? ?.
  generalize (f_equal (fun S => argument S (Z.of_nat i + 1) O j) E). items. now rewrite !row_at.
Qed.

Theorem sum_as_product : Fact.sum_as_product.
Proof.
  intros setting r S Size. rewrite (as_matrices r S Size).
  generalize (weight_matrix r S) (argument_matrix r S); intros C A.
  exists (beside (1 + (n + r)) (mzero n (1 + n)) C), A. intros x.
  unfold output; rewrite combination_as_product. set (h := mmap g (madd _ _)). clearbody h.
  apply column_eq; intros. unfold mmul. rewrite !entry_mk by lia.
  change (sum (1 + (n + r))) with (sum (1 + n + r)).
  rewrite (sum_split (1 + n) r), sum_zero, Rplus_0_l by (intros; entries; ring).
  apply sum_ext; intros. entries. f_equal; f_equal; lia.
Qed.
