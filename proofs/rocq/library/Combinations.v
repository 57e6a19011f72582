(* Sums of terms, and matrices as lists of terms. *)
From Ands Require Export Lists Counting.

Section Combinations.
Context {setting : Setting}.

Lemma value_entries f x : value f x = f O O + sum n (fun i => f O (S i) * x i O).
Proof.
  unfold value; entries. rewrite sum_split. cbn [sum]. entries. f_equal; [ring|].
  apply sum_ext; intros. entries. do 2 f_equal; lia.
Qed.

Lemma value_unit i x : (i < n)%nat -> value (unit (Z.of_nat i + 1)) x = x i O.
Proof.
  intros. rewrite value_entries, (sum_single _ _ i); intros; unfold unit; entries; lra || lia.
Qed.

Lemma total_entry S x i :
  (i < n)%nat -> total S x i O = sum_upto (size S) (fun k => term S k x i O).
Proof.
  intros; unfold total, combination, term. entries. apply sum_upto_ext; intros; now entries.
Qed.

Lemma column_at {m k} (A : Mat m k) i j : (i < m)%nat -> column A (Z.of_nat j + 1) i O = A i j.
Proof. intros; unfold column; entries. f_equal; lia. Qed.

Lemma row_at {m k} (A : Mat m k) i j : (j < k)%nat -> row A (Z.of_nat i + 1) O j = A i j.
Proof. intros; unfold row; entries. f_equal; lia. Qed.

Lemma combination_entry h d c f x i : (i < n)%nat ->
  combination h (tabulate (Z.of_nat d) c f) x i O
    = sum d (fun k => c (Z.of_nat k + 1)%Z i O * h (value (f (Z.of_nat k + 1)%Z) x)).
Proof.
  intros; unfold combination, sum_upto. entries. items. rewrite Nat2Z.id.
  apply sum_ext; intros. items. ring.
Qed.

Lemma combination_as_product h {r} (C : Mat n r) A x :
  combination h (paired_columns C A) x
    = mmul C (mmap h (madd (mmul (block 0 1 r n A) x) (block 0 0 r 1 A))).
Proof.
  apply column_eq; intros i Hi. unfold paired_columns. rewrite combination_entry by easy. entries.
  apply sum_ext; intros k Hk. rewrite column_at, value_entries, row_at by lia. entries.
  rewrite Rplus_comm. do 3 f_equal. apply sum_ext; intros. rewrite row_at by lia. now entries.
Qed.

Definition weight_matrix r S := mk n r (fun i k => weight S (Z.of_nat k + 1) i O).
Definition argument_matrix r S := mk r (1 + n) (fun k j => argument S (Z.of_nat k + 1) O j).

Lemma column_of_weights r S k : upto k (Z.of_nat r) -> column (weight_matrix r S) k = weight S k.
Proof.
  unfold upto, column, weight_matrix; intros. apply column_eq; intros. entries.
  do 2 f_equal; lia.
Qed.

Lemma as_matrices r S :
  size S = Z.of_nat r -> S = paired_columns (weight_matrix r S) (argument_matrix r S).
Proof.
  intros Size. apply list_eq; [now items|]. rewrite Size; intros k Hk. items.
  rewrite column_of_weights by easy. split; [easy|].
  unfold upto, row, argument_matrix in *. apply mat_eq; intros. entries. repeat f_equal; lia.
Qed.

Lemma same_columns {r} (C C' : Mat n r) f f' :
  tabulate (Z.of_nat r) (column C) f = tabulate (Z.of_nat r) (column C') f' -> C = C'.
Proof.
  intros E. apply mat_eq; intros i j ? ?.
  generalize (f_equal (fun S => weight S (Z.of_nat j + 1) i O) E). items. now rewrite !column_at.
Qed.

End Combinations.
