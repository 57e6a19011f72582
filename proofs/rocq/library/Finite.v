(* Classical case distinction, and finite sums of real numbers. *)
From Coq Require Export Reals Lra Lia Classical FunctionalExtensionality.
Open Scope R_scope.

(* The classical reals already decide every proposition, so this needs no axiom of choice. *)
Lemma decide (P : Prop) : {P} + {~ P}.
Proof. destruct (ClassicalDedekindReals.sig_not_dec P); [left; apply NNPP | right]; assumption. Qed.

Definition when {A : Type} (P : Prop) (a b : A) : A := if decide P then a else b.

Lemma when_true {A} (P : Prop) (a b : A) : P -> when P a b = a.
Proof. unfold when; destruct (decide P); tauto. Qed.

Lemma when_false {A} (P : Prop) (a b : A) : ~ P -> when P a b = b.
Proof. unfold when; destruct (decide P); tauto. Qed.

(* Splits the goal at each [when] in it. *)
Ltac cases := unfold when; repeat match goal with |- context [decide ?P] => destruct (decide P) end.

(* f 0 + ... + f (m - 1) *)
Fixpoint sum (m : nat) (f : nat -> R) : R :=
  match m with O => 0 | S m' => sum m' f + f m' end.

Lemma sum_ext m f f' : (forall i, (i < m)%nat -> f i = f' i) -> sum m f = sum m f'.
Proof. induction m; intros H; simpl; [|rewrite IHm, H]; auto. Qed.

Lemma sum_zero m f : (forall i, (i < m)%nat -> f i = 0) -> sum m f = 0.
Proof. induction m; intros H; simpl; [|rewrite IHm, H]; auto; lra. Qed.

Lemma sum_plus m f f' : sum m (fun i => f i + f' i) = sum m f + sum m f'.
Proof. induction m; simpl; lra. Qed.

Lemma sum_scale m c f : sum m (fun i => c * f i) = c * sum m f.
Proof. induction m; simpl; [|rewrite IHm]; ring. Qed.

Lemma sum_le m f f' : (forall i, (i < m)%nat -> f i <= f' i) -> sum m f <= sum m f'.
Proof. induction m; intros H; simpl; [lra|]. apply Rplus_le_compat; auto. Qed.

Lemma sum_split m k f : sum (m + k) f = sum m f + sum k (fun i => f (m + i)%nat).
Proof. induction k; [rewrite Nat.add_0_r | rewrite Nat.add_succ_r]; simpl; lra. Qed.

Lemma sum_single m f k :
  (k < m)%nat -> (forall i, (i < m)%nat -> i <> k -> f i = 0) -> sum m f = f k.
Proof.
  induction m; intros Hk H; [lia|]. simpl. destruct (Nat.eq_dec k m) as [->|].
  - rewrite sum_zero; [lra|]. intros; apply H; lia.
  - rewrite IHm, (H m); auto; lra || lia.
Qed.
