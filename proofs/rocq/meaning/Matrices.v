(* Matrices of any size, and the operations that the language has built in.

   Rows and columns count from 0, and a block matrix is one matrix whose sizes are sums. All entries
   outside are 0, so two matrices with the same entries are equal, in the sense of Rocq's [=]. *)
From Ands Require Export Setting.

Record Mat (m k : nat) := {
  entry :> nat -> nat -> R;
  outside : forall i j, ~ (i < m /\ j < k)%nat -> entry i j = 0;
}.
Arguments entry {m k}.

Definition mk (m k : nat) (f : nat -> nat -> R) : Mat m k :=
  {| entry i j := when (i < m /\ j < k)%nat (f i j) 0; outside i j := when_false _ _ _ |}.

Lemma entry_mk m k f i j : (i < m)%nat -> (j < k)%nat -> mk m k f i j = f i j.
Proof. intros; apply when_true; auto. Qed.

Lemma mat_eq {m k} (A B : Mat m k) :
  (forall i j, (i < m)%nat -> (j < k)%nat -> A i j = B i j) -> A = B.
Proof.
  destruct A as [a Ha], B as [b Hb]; simpl; intros H.
  assert (a = b) as <-; [|f_equal; apply proof_irrelevance].
  extensionality i; extensionality j.
  destruct (classic (i < m /\ j < k)%nat); [apply H; tauto | rewrite Ha, Hb; auto].
Qed.

Lemma column_eq {m} (x y : Mat m 1) : (forall i, (i < m)%nat -> x i O = y i O) -> x = y.
Proof. intros H; apply mat_eq; intros i j ? ?. replace j with O by lia. auto. Qed.

Global Opaque mk.

(* The language's matrices of size 1 by 1 are Rocq's real numbers. These two convert. *)
Definition cell (t : R) := mk 1 1 (fun _ _ => t).
Definition number (A : Mat 1 1) : R := A O O.

Definition mzero m k := mk m k (fun _ _ => 0).
Definition madd {m k} (A B : Mat m k) := mk m k (fun i j => A i j + B i j).
Definition msub {m k} (A B : Mat m k) := mk m k (fun i j => A i j - B i j).
Definition mneg {m k} (A : Mat m k) := mk m k (fun i j => - A i j).
Definition mscale {m k} (c : R) (A : Mat m k) := mk m k (fun i j => c * A i j).
Definition mdiv {m k} (A : Mat m k) (c : R) := mk m k (fun i j => A i j / c).
Definition mmap {m k} (f : R -> R) (A : Mat m k) := mk m k (fun i j => f (A i j)).
Definition transpose {m k} (A : Mat m k) := mk k m (fun i j => A j i).
Definition mmul {m l k} (A : Mat m l) (B : Mat l k) :=
  mk m k (fun i j => sum l (fun h => A i h * B h j)).

(* These are told the size of their result, which spares us casts between equal sums. *)
Definition stack {m1 m2 k} m (A : Mat m1 k) (B : Mat m2 k) :=
  mk m k (fun i j => when (i < m1)%nat (A i j) (B (i - m1)%nat j)).
Definition beside {m k1 k2} k (A : Mat m k1) (B : Mat m k2) :=
  mk m k (fun i j => when (j < k1)%nat (A i j) (B i (j - k1)%nat)).
Definition block {m0 k0} top left m k (A : Mat m0 k0) :=
  mk m k (fun i j => A (top + i)%nat (left + j)%nat).

Record Index (m : nat) := { place :> nat; inside : (place < m)%nat }.
Arguments place {m}.
Arguments inside {m}.

Lemma index_eq {m} (i j : Index m) : place i = place j -> i = j.
Proof. destruct i, j; simpl; intros <-. f_equal; apply proof_irrelevance. Qed.

Definition e {m} (i : Index m) := mk m 1 (fun h _ => when (h = place i) 1 0).
Definition abs := Rabs.
Definition upto (k last : Z) : Prop := (1 <= k <= last)%Z.

(* Works out the entries that the goal mentions, but for those under a [sum]. *)
Ltac entries :=
  unfold number, cell, mzero, madd, msub, mneg, mscale, mdiv, mmap, transpose, mmul, stack, beside,
    block;
  repeat first [rewrite entry_mk by lia | rewrite when_true by lia | rewrite when_false by lia].

(* W[i] in the language is this product. *)
Lemma row_entry {m k} (i : Index m) (A : Mat m k) j :
  (j < k)%nat -> mmul (transpose (e i)) A O j = A i j.
Proof.
  intros. pose proof (inside i). unfold e; entries.
  rewrite (sum_single _ _ i); intros; entries; lra || lia.
Qed.

Lemma column_entry {m} (i : Index m) (x : Mat m 1) : number (mmul (transpose (e i)) x) = x i O.
Proof. apply row_entry; lia. Qed.

(* The kernel assumes that no sort is empty. Each sort has a hint that shows it. *)
Lemma matrix_inhabited m k : inhabited (Mat m k).
Proof. exact (inhabits (mzero m k)). Qed.

Lemma index_inhabited m : (0 < m)%nat -> inhabited (Index m).
Proof. intros H. exact (inhabits (Build_Index m O H)). Qed.

Global Hint Resolve matrix_inhabited index_inhabited : inhabited.
Global Hint Extern 1 (0 < _)%nat => pose proof n_positive; lia : inhabited.
Global Hint Extern 1 (inhabited Z) => exact (inhabits 0%Z) : inhabited.
Global Hint Extern 1 (inhabited R) => exact (inhabits 0) : inhabited.
