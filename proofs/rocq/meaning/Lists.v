(* Lists of terms c_k tanh f_k(x), counted from 1, and the order of rows and columns. *)
From Coq Require Import List.
From Ands Require Export Labels.

(* By the first entry that differs. *)
Definition before {m k} (A B : Mat m k) := exists i j, A i j < B i j /\
  forall i' j', (i' < i \/ i' = i /\ j' < j)%nat -> A i' j' = B i' j'.

Definition alike {m k} (f f' : Mat m k) := f = f' \/ f = mneg f'.
Definition column {m k} (A : Mat m k) (j : Z) := block 0 (Z.to_nat (j - 1)) m 1 A.
Definition row {m k} (A : Mat m k) (i : Z) := block (Z.to_nat (i - 1)) 0 1 k A.

Section Lists.
Context {setting : Setting}.

Definition Sum := list (Mat n 1 * Mat 1 (1 + n)).
Definition size (S : Sum) := Z.of_nat (length S).
Definition item (S : Sum) k := nth (Z.to_nat (k - 1)) S (mzero _ _, mzero _ _).
Definition weight S k := fst (item S k).
Definition argument S k := snd (item S k).

(* The list of d terms with these weights and arguments. *)
Definition tabulate (d : Z) (c : Z -> Mat n 1) (f : Z -> Mat 1 (1 + n)) : Sum :=
  map (fun k => (c (Z.of_nat k + 1), f (Z.of_nat k + 1))%Z) (seq 0 (Z.to_nat d)).

Definition value (f : Mat 1 (1 + n)) (x : Mat n 1) := number (mmul f (stack (1 + n) (cell 1) x)).
Definition slope (f : Mat 1 (1 + n)) := block 0 1 1 n f.
Definition unit (j : Z) := mk 1 (1 + n) (fun _ h => when (Z.of_nat h = j) 1 0).

Definition term S k x := mscale (tanh (value (argument S k) x)) (weight S k).
Definition combination (activation : R -> R) S x := mk n 1 (fun i _ =>
  sum_upto (size S) (fun k => activation (value (argument S k) x) * weight S k i O)).
Definition total := combination tanh.
Definition output := combination g.

Definition drop S l :=
  tabulate (size S - 1) (fun k => weight S (skip l k)) (fun k => argument S (skip l k)).
Definition add S (j : Z) v :=
  tabulate (size S) (fun k => when (k = j) (madd (weight S k) v) (weight S k)) (argument S).
Definition extend S f v := tabulate (size S + 1)
  (fun k => when (k <= size S)%Z (weight S k) v) (fun k => when (k <= size S)%Z (argument S k) f).
Definition join S U := tabulate (size S + size U)
  (fun k => when (k <= size S)%Z (weight S k) (weight U (k - size S)))
  (fun k => when (k <= size S)%Z (argument S k) (argument U (k - size S))).
Definition columns (D : Mat n n) := tabulate (Z.of_nat n) (column D) unit.
Definition paired_columns {r} (C : Mat n r) (A : Mat r (1 + n)) :=
  tabulate (Z.of_nat r) (column C) (row A).

Definition separated S :=
  (forall k, upto k (size S) -> slope (argument S k) <> mzero 1 n) /\
  forall k l, upto k (size S) /\ upto l (size S) -> k <> l ->
    ~ alike (argument S k) (argument S l).

Lemma size_tabulate d c f : (0 <= d)%Z -> size (tabulate d c f) = d.
Proof. unfold size, tabulate. rewrite map_length, seq_length. lia. Qed.

Lemma item_tabulate d c f k : upto k d -> item (tabulate d c f) k = (c k, f k).
Proof.
  unfold upto, item, tabulate; intros. set (h := fun i : nat => _).
  rewrite (nth_indep _ _ (h O)) by (rewrite map_length, seq_length; lia).
  rewrite map_nth, seq_nth by lia. unfold h. do 2 f_equal; lia.
Qed.

Lemma weight_tabulate d c f k : upto k d -> weight (tabulate d c f) k = c k.
Proof. intros; unfold weight; now rewrite item_tabulate. Qed.

Lemma argument_tabulate d c f k : upto k d -> argument (tabulate d c f) k = f k.
Proof. intros; unfold argument; now rewrite item_tabulate. Qed.

Lemma list_eq S U : size S = size U ->
  (forall k, upto k (size S) -> weight S k = weight U k /\ argument S k = argument U k) -> S = U.
Proof.
  unfold size, upto, weight, argument, item; intros Size H.
  apply (nth_ext _ _ (mzero _ _, mzero _ _) (mzero _ _, mzero _ _)); [lia|]. intros i Hi.
  replace i with (Z.to_nat (Z.of_nat i + 1 - 1)) by lia.
  apply injective_projections; apply H; lia.
Qed.

End Lists.

Ltac bounds := unfold upto, size in *; lia.

(* Works out the sizes, weights and arguments of the lists that the goal builds. *)
Ltac items :=
  unfold drop, add, extend, join, columns, paired_columns;
  repeat first
    [ rewrite size_tabulate by bounds
    | rewrite weight_tabulate by bounds
    | rewrite argument_tabulate by bounds ].

Global Hint Extern 1 (inhabited Sum) => exact (inhabits nil) : inhabited.
