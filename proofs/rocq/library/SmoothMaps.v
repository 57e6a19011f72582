(* Working with curves and maps: a tactic that shows a matrix expression smooth, and bounds. *)
From Ands Require Export Curves.

Lemma function_mk {m} a b (f : Mat m 1 -> nat -> nat -> R) i j :
  smooth_function (fun x => f x i j) -> smooth_function (fun x => mk a b (f x) i j).
Proof.
  intros H. destruct (classic (i < a /\ j < b)%nat).
  - eapply function_ext; [|apply H]. intros. now rewrite entry_mk.
  - apply (function_ext (fun _ => 0)); [|apply function_const]. intros. now rewrite outside.
Qed.

Lemma function_when {m} P (f h : Mat m 1 -> R) :
  smooth_function f -> smooth_function h -> smooth_function (fun x => when P (f x) (h x)).
Proof. now cases. Qed.

Lemma function_opp {m} (f : Mat m 1 -> R) : smooth_function f -> smooth_function (fun x => - f x).
Proof.
  intros. apply (function_ext (fun x => -1 * f x)); [intros; ring|].
  auto using function_mult, function_const.
Qed.

Lemma function_any_entry {m} i j : smooth_function (fun x : Mat m 1 => x i j).
Proof.
  destruct (classic (i < m /\ j < 1)%nat); [replace j with O by lia; now apply function_entry|].
  apply (function_ext (fun _ => 0)); [|apply function_const]. intros. now rewrite outside.
Qed.

(* Proves [smooth_map] of an expression, from the smoothness of its parts. *)
Ltac smooth_entries :=
  intros ? ?; unfold madd, msub, mneg, mscale, mdiv, mmap, mmul, stack, Rdiv, Rminus;
  repeat lazymatch goal with
  | |- smooth_function (fun _ => ?c) => apply function_const
  | |- smooth_function (fun x => entry x _ _) => apply function_any_entry
  | |- smooth_function (fun x => entry (mk _ _ _) _ _) => apply function_mk
  | |- smooth_function (fun x => entry (at_Field _ x) _ _) => apply field_smooth
  | |- smooth_function (fun x => entry (at_SmoothMap _ x) _ _) => apply map_smooth
  | |- smooth_function (fun x => when _ _ _) => apply function_when
  | |- smooth_function (fun x => sum _ _) => apply function_sum; intros ? _
  | |- smooth_function (fun x => _ + _) => apply function_plus
  | |- smooth_function (fun x => _ * _) => apply function_mult
  | |- smooth_function (fun x => - _) => apply function_opp
  | |- smooth_function (fun x => g _) => apply (function_comp g); [apply g_smooth|]
  end.

Lemma box_of_near {m} (x y : Mat m 1) : distance y x <= 1 -> in_box (norm x + 1) y.
Proof. intros H i Hi. generalize (entry_le_norm y i Hi) (norm_triangle y x). lra. Qed.

Lemma box_wider {m} (x : Mat m 1) A B : in_box A x -> A <= B -> in_box B x.
Proof. intros H ? i Hi%H. lra. Qed.

Lemma box_of_norm {m} (x : Mat m 1) B : norm x <= B -> in_box B x.
Proof. apply box_wider, entry_le_norm. Qed.

Lemma map_lipschitz {m k} (h : Mat m 1 -> Mat k 1) A : smooth_map h -> exists L, 0 < L /\
  forall x y, in_box A x -> in_box A y -> distance (h x) (h y) <= L * distance x y.
Proof.
  intros Hh. destruct (common_bound k (fun i L => forall x y, in_box A x -> in_box A y ->
    Rabs ((h x).[i] - (h y).[i]) <= L * distance x y)) as (L & ? & HL).
  { intros i _. destruct (function_lipschitz _ A (Hh i O)) as [L HL]. exists L.
    intros L' ? x y Hx Hy. generalize (HL y x Hy Hx) (norm_nonnegative (msub x y)). nra. }
  pose proof (pos_INR k). exists (INR k * L + 1). split; [nra|]. intros x y Hx Hy.
  pose proof (norm_nonnegative (msub x y)).
  apply Rle_trans with (INR k * (L * distance x y)); [apply distance_le; [nra|auto] | lra].
Qed.

Lemma map_continuous {m k} (h : Mat m 1 -> Mat k 1) x eps : smooth_map h -> 0 < eps ->
  exists d, 0 < d /\ forall y, distance y x < d -> distance (h y) (h x) < eps.
Proof.
  intros Hh He. destruct (map_lipschitz h (norm x + 1) Hh) as (L & ? & HL).
  exists (Rmin 1 (eps / L)). split; [apply Rmin_pos; [lra | now apply Rdiv_lt_0_compat]|].
  intros y [? ?]%Rmin_Rgt_l. assert (L * (eps / L) = eps) by (field; lra).
  eapply Rle_lt_trans; [apply HL; apply box_of_near; rewrite ?distance_self; lra | nra].
Qed.

(** * Curves *)

Lemma curve_eq {m} (u v : Curve m) : (forall t, u t = v t) -> u = v.
Proof.
  destruct u as [u ?], v as [v ?]; simpl; intros <-%functional_extensionality.
  f_equal. apply proof_irrelevance.
Qed.

Lemma scalar_derives (chi : ScalarCurve) t : derives chi t (scalar_velocity chi t).
Proof. apply smooth_derives, scalar_smooth. Qed.

Lemma curve_derives {m} (u : Curve m) i t :
  (i < m)%nat -> derives (fun s => (u s).[i]) t (velocity u t).[i].
Proof.
  intros. unfold velocity. rewrite column_at by easy. now apply smooth_derives, curve_smooth.
Qed.

Lemma velocity_is {m} (u : Curve m) t (v : Mat m 1) :
  (forall i, (i < m)%nat -> derives (fun s => (u s).[i]) t v.[i]) -> velocity u t = v.
Proof.
  intros H. apply column_eq. intros. unfold velocity. rewrite column_at; auto using derivative_is.
Qed.

Lemma path_difference {m} (u v : Curve m) : smooth_path (fun t => msub (u t) (v t)).
Proof.
  intros i Hi. apply (smooth_ext (fun t => (u t).[i] - (v t).[i])).
  - intros. now rewrite difference_at.
  - apply smooth_minus; now apply curve_smooth.
Qed.

Lemma squares_smooth {m} (u : R -> Mat m 1) : smooth_path u -> smooth (fun t => squares (u t)).
Proof. intros H. apply smooth_sum. intros. apply smooth_mult; auto. Qed.

Lemma norm_unbroken {m} (u : R -> Mat m 1) : smooth_path u -> unbroken (fun t => norm (u t)).
Proof.
  intros H. apply unbroken_iff. intros t. apply (continuity_pt_comp (fun t => squares (u t)) sqrt).
  - now apply unbroken_iff, smooth_unbroken, squares_smooth.
  - apply continuity_pt_sqrt, sum_nonnegative. intros. nra.
Qed.

Lemma curve_bounded {m} (u : Curve m) T : exists B, forall t, Rabs t <= T -> norm (u t) <= B.
Proof.
  destruct (continuity_ab_maj (fun t => norm (u t)) (- Rabs T) (Rabs T)) as (s & H & _);
    [by_signs| |].
  - intros t _. apply unbroken_iff, norm_unbroken, curve_smooth.
  - exists (norm (u s)). intros t Ht. apply H. by_signs.
Qed.
