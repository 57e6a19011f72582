From Coq Require Import Reals List Lra Lia Classical.
Import ListNotations.
Open Scope R_scope.

(** * What the theorem speaks of. A vector is a list, and a matrix the list of its rows. *)

Fixpoint dot (a b : list R) : R :=
  match a, b with p :: a, q :: b => p * q + dot a b | _, _ => 0 end.

Definition sigmoid (u : R) : R := 1 / (1 + exp (- u)).

(** A representation. In Wv and A the bias comes first; A has a row for each hidden unit. *)
Record network := Network { L : list (list R); Wv : list (list R); A : list (list R) }.

Definition values (g : R -> R) (rows : list (list R)) (x : list R) : list R :=
  map (fun a => g (dot a (1 :: x))) rows.
Definition units g rows x : list R := 1 :: map g x ++ values g rows x.

(** Equation (4.1): L x + Wv (1, g(x), g(A (1, x))). *)
Definition vector_field (g : R -> R) (mu : network) (x : list R) : list R :=
  map (fun i => dot (nth i (L mu) []) x + dot (nth i (Wv mu) []) (units g (A mu) x))
    (seq 0 (length (L mu))).

(** No network with this activation and this field has fewer hidden units. *)
Definition minimal (g : R -> R) (n : nat) (mu : network) : Prop :=
  forall nu, (forall x, length x = n -> vector_field g nu x = vector_field g mu x) ->
  (length (A mu) <= length (A nu))%nat.

(** The functions 1 and g(a . (1, x)) of n variables, for the rows a. *)
Definition independent (g : R -> R) (n : nat) (rows : list (list R)) : Prop :=
  forall c, (forall x, length x = n -> dot c (1 :: values g rows x) = 0) ->
  forall k, (k <= length rows)%nat -> nth k c 0 = 0.

(** The lexicographic order of section 5.1. *)
Fixpoint before (a b : list R) : Prop :=
  match a, b with p :: a, q :: b => p < q \/ (p = q /\ before a b) | _, _ => False end.
Fixpoint rising (rows : list (list R)) : Prop :=
  match rows with a :: ((b :: _) as rest) => before a b /\ rising rest | _ => True end.
Fixpoint every {T} (P : T -> Prop) (l : list T) : Prop :=
  match l with [] => True | a :: rest => P a /\ every P rest end.
Definition outgoing (n : nat) (mu : network) : list (list R) :=
  map (fun k => map (fun w => nth (S (n + k)) w 0) (Wv mu)) (seq 0 (length (A mu))).
Definition in_B (n : nat) (mu : network) : Prop :=
  every (before (repeat 0 n)) (outgoing n mu) /\ rising (A mu).

Fixpoint added (a b : list R) : list R :=
  match a, b with p :: a, q :: b => p + q :: added a b | [], _ => b | _, [] => a end.
(** A row times a matrix with m columns. *)
Fixpoint times (m : nat) (v : list R) (rows : list (list R)) : list R :=
  match v, rows with
  | c :: v, row :: rows => added (map (Rmult c) row) (times m v rows)
  | _, _ => repeat 0 m
  end.

(** Equation (3.8), where the leak is 1/tau: A times [system] is the hidden rows of W. *)
Definition system (n : nat) (leak : R) (W : list (list R)) : list (list R) :=
  (leak :: repeat 0 (length W)) :: firstn n W.
Definition in_M (n : nat) (leak : R) (W rows : list (list R)) : Prop :=
  map (fun a => times (S (length W)) a (system n leak W)) rows = skipn n W.

(** * Identities *)

Lemma tanh_odd u : tanh (- u) = - tanh u.
Proof.
  unfold tanh, sinh, cosh. rewrite Ropp_involutive.
  pose proof (exp_pos u). pose proof (exp_pos (- u)). field. lra.
Qed.

Lemma sigmoid_is u t : tanh (/ 2 * u) = t -> sigmoid u = (1 + t) / 2.
Proof.
  intros <-. unfold sigmoid, tanh, sinh, cosh.
  replace (- u) with (- (/ 2 * u) + - (/ 2 * u)) by field. rewrite exp_plus, !exp_Ropp.
  pose proof (exp_pos (/ 2 * u)). field. split; nra.
Qed.

Lemma odd_opposite (f : R -> R) : (forall u, f (- u) = - f u) -> forall u v, u = - v -> f u = - f v.
Proof. intros odd u v ->. apply odd. Qed.

Lemma odd_zero (f : R -> R) : (forall u, f (- u) = - f u) -> forall u, u = 0 -> f u = 0.
Proof. intros odd u ->. specialize (odd 0). rewrite Ropp_0 in odd. lra. Qed.

Lemma radical_power u d : 0 < u -> Rpower u (/ INR (S d)) ^ S d = u.
Proof.
  intro. rewrite <- Rpower_pow by apply exp_pos.
  rewrite Rpower_mult, Rinv_l by (apply not_0_INR; lia). now apply Rpower_1.
Qed.

Lemma dot_times c m rows :
  every (fun row => dot c row = 0) rows -> forall v, dot c (times m v rows) = 0.
Proof.
  assert (zeros : forall m c, dot c (repeat 0 m) = 0).
  { induction m0; intros [|p c']; simpl; rewrite ?IHm0; ring. }
  assert (step : forall t c a b, dot c (added (map (Rmult t) a) b) = t * dot c a + dot c b).
  { induction c0 as [|p c' IH]; intros [|q a] [|r b]; simpl; rewrite ?IH; try ring.
    specialize (IH a []). destruct a, c'; simpl in *; lra. }
  induction rows as [|row rows IH]; intros H [|t v]; simpl; auto.
  destruct H as [H rest]. rewrite step, H, IH by assumption. ring.
Qed.

Lemma obstruction v n leak W rows :
  every (fun row => dot v row = 0) (system n leak W) -> in_M n leak W rows ->
  every (fun row => dot v row = 0) (skipn n W).
Proof. intros H <-. induction rows; split; [now apply dot_times | assumption]. Qed.

Ltac expand :=
  cbv [dot L Wv A values units vector_field before rising every outgoing in_B added times system
       in_M map app nth seq length repeat firstn skipn Nat.add].
Ltac entrywise :=
  repeat match goal with
  | |- _ :: _ = _ :: _ => apply (f_equal2 cons)
  | |- [] = [] => reflexivity
  | |- True => exact I
  | |- _ /\ _ => split
  end.
