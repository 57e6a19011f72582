(* Networks, the systems that they produce, and the networks that fit them (chapters 2, 3, 6).

   Each definition comes with the proof that what it defines is smooth. *)
From Ands Require Export Lists Dependence.

Lemma path_block {m} (u : Curve m) top k : (top + k <= m)%nat ->
  smooth_path (fun t => block top 0 k 1 (u t)).
Proof.
  intros ? i Hi. apply (smooth_ext (fun t => (u t).[(top + i)%nat])); [intros; now entries|].
  apply curve_smooth. lia.
Qed.

Section Networks.
Context {setting : Setting} {r : nat}.
Notation Weights := (Mat (n + r) (1 + (n + r))).
Notation Map := (Mat r (1 + n)).

Notation vis := (block 0 0 n 1).
Notation hid := (block n 0 r 1).
Notation w0v := (block 0 0 n 1).
Notation Wvv := (block 0 1 n n).
Notation Wvh := (block 0 (1 + n) n r).
Notation w0h := (block n 0 r 1).
Notation Whv := (block n 1 r n).
Notation Whh := (block n (1 + n) r r).
Notation a0 := (block 0 0 r 1).
Notation Abar := (block 0 1 r n).

(* The column (1, p). *)
Notation with_bias p := (stack (1 + (n + r)) (cell 1) p).

Program Definition F (W : Weights) : Field (n + r) :=
  {| at_Field p := madd (mdiv (mneg p) tau) (mmul W (with_bias (mmap g p))) |}.
Next Obligation. smooth_entries. Qed.

Definition Phi (W : Weights) : Mat (n + r) 1 -> Curve (n + r) := flow (F W).

Definition state (W : Weights) (h : SmoothMap r) (x : Mat n 1) := Phi W (stack (n + r) x (h x)).

Lemma visible_smooth (u : Curve (n + r)) : smooth_path (fun t => vis (u t)).
Proof. apply path_block. lia. Qed.

Program Definition phi (W : Weights) (h : SmoothMap r) : Family :=
  {| at_Family x := {| curve_smooth := visible_smooth (state W h x) |} |}.
Next Obligation.
  apply (function_ext (fun y : Mat (1 + n) 1 => (state W h (block 1 0 n 1 y) y.[O]).[i])).
  { intros y. unfold block at 2. now rewrite entry_mk by lia. }
  apply flow_smooth; [|apply function_any_entry | lia]. intros a b k.
  apply (class_after (block 1 0 n 1)) with (f := fun x => stack (n + r) x (h x) a b).
  - unfold block. smooth_entries.
  - assert (Start : smooth_map (fun x => stack (n + r) x (h x))) by smooth_entries. apply Start.
Qed.

Program Definition X (W : Weights) (h : SmoothMap r) : Field n := {| at_Field x :=
  madd (madd (madd (mdiv (mneg x) tau) (mmul (Wvv W) (mmap g x))) (mmul (Wvh W) (mmap g (h x))))
    (w0v W) |}.
Next Obligation. smooth_entries. Qed.

Program Definition affine (A : Map) : SmoothMap r :=
  {| at_SmoothMap x := madd (mmul (Abar A) x) (a0 A) |}.
Next Obligation. smooth_entries. Qed.

Definition member (W : Weights) (A : Map) : Prop :=
  Whv W = mmul (Abar A) (Wvv W) /\ Whh W = mmul (Abar A) (Wvh W) /\
  w0h W = madd (mmul (Abar A) (w0v W)) (mdiv (a0 A) tau).

Definition lift (V : Mat n (1 + (n + r))) (A : Map) : Weights := stack (n + r) V
  (madd (mmul (Abar A) V)
    (mmul (mdiv (a0 A) tau) (beside (1 + (n + r)) (cell 1) (transpose (mzero (n + r) 1))))).

Program Definition unleaked (Y : Field n) : Field n := {| at_Field x := madd (Y x) (mdiv x tau) |}.
Next Obligation. smooth_entries. Qed.

Definition tracks (S : Sum) (psi : Family) (K : Subset n) (T eps : R) : Prop :=
  forall (Y : Field n) xi x t, K x ->
    (forall y, Y y = madd (mdiv (mneg y) tau) (output S y)) /\ solves xi Y /\ xi 0 = x /\
    - T <= t <= T -> distance (xi t) (psi x t) < eps.

(** * The curves that the proofs build *)

Program Definition coordinate (u : Curve (n + r)) (i : Index (n + r)) : ScalarCurve :=
  {| at_ScalarCurve t := number (mmul (transpose (e i)) (u t)) |}.
Next Obligation.
  apply (smooth_ext (fun t => (u t).[i])); [|apply curve_smooth, inside].
  intros. now rewrite column_entry.
Qed.

Program Definition scaled (u : Curve (n + r)) (i : Index (n + r)) (c : R) : ScalarCurve :=
  {| at_ScalarCurve t := exp (t / tau) * (coordinate u i t - tau * c) |}.
Next Obligation. pose proof (scalar_smooth (coordinate u i)). smoothness. Qed.

Program Definition picard (c : R) (k : Z) : ScalarCurve :=
  {| at_ScalarCurve t := 2 * c * tau * monomial k (t / tau) |}.
Next Obligation. smoothness. apply (smooth_comp (fun t => t ^ Z.to_nat k)); smoothness. Qed.

Program Definition gap (A : Map) (u : Curve (n + r)) : Curve r :=
  {| at_Curve t := mscale (exp (t / tau)) (msub (hid (u t)) (affine A (vis (u t)))) |}.
Next Obligation.
  intros i Hi.
  apply (smooth_ext (fun t => exp (t / tau) * ((hid (u t)).[i] - (affine A (vis (u t))).[i]))).
  { intros. unfold mscale, msub. now rewrite !entry_mk by lia. }
  apply smooth_mult; [smoothness|]. apply smooth_minus; [now apply path_block|].
  apply smooth_iff. intros k.
  apply (derivatives_along k (fun x => (affine A x).[i])); [apply map_smooth|].
  intros j Hj. now apply smooth_iff, visible_smooth.
Qed.

(** * Identification *)

Definition fits (W Wstar : Weights) (Lambda : Subset (n + r)) : Prop :=
  forall p t, Lambda p -> Phi W p t = Phi Wstar p t.

Definition features (Wstar : Weights) (Lambda : Subset (n + r)) : Subset (1 + (n + r)) :=
  fun z => exists p t, Lambda p /\ z = with_bias (mmap g (Phi Wstar p t)).

Definition visible_fits (W Wstar : Weights) (A : Map) (K : Subset n) : Prop :=
  member W A /\ forall x t, K x -> phi W (affine A) x t = phi Wstar (affine A) x t.

Definition visible_features (Wstar : Weights) (A : Map) (K : Subset n) : Subset (1 + (n + r)) :=
  fun z => exists x t, K x /\
    let y := phi Wstar (affine A) x t in
    z = with_bias (stack (n + r) (mmap g y) (mmap g (affine A y))).

End Networks.

(* No sort of these chapters is empty. *)
Lemma scalar_curve_inhabited : inhabited ScalarCurve.
Proof. exact (inhabits (monomial 0)). Qed.

Lemma curve_inhabited m : inhabited (Curve m).
Proof. constructor. exists (fun _ => mzero m 1). intros i _. apply smooth_const. Qed.

Lemma field_inhabited m : inhabited (Field m).
Proof. constructor. exists (fun x => x). smooth_entries. Qed.

Lemma subset_inhabited m : inhabited (Subset m).
Proof. exact (inhabits (fun _ => True)). Qed.

Lemma smooth_map_inhabited {setting : Setting} r : inhabited (SmoothMap r).
Proof. exact (inhabits (affine (mzero _ _))). Qed.

Lemma family_inhabited {setting : Setting} : inhabited Family.
Proof. exact (inhabits (phi (r := 0) (mzero _ _) (affine (mzero _ _)))). Qed.

Global Hint Resolve scalar_curve_inhabited curve_inhabited field_inhabited subset_inhabited
  smooth_map_inhabited family_inhabited : inhabited.
