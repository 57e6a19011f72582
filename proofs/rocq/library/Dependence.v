(* The flow of a complete smooth field is smooth in the starting point and the time together.

   Its derivative by the starting point is the flow of the linearised field, which is complete and
   smooth too. So each flow has one derivative more than all flows have. *)
From Ands Require Export Existence.

Definition partial {m} (f : Mat m 1 -> R) i (x : Mat m 1) : R :=
  derivative (fun s => f (replaced x i s)) x.[i].

Lemma replaced_same {m} (x : Mat m 1) i : replaced x i x.[i] = x.
Proof. apply column_eq. intros. unfold replaced. rewrite column_at by easy. cases; now subst. Qed.

Lemma partial_is {m} (f : Mat m 1 -> R) D i : partials f D -> (i < m)%nat -> partial f i = D i.
Proof.
  intros H Hi. extensionality x. rewrite <- (replaced_same x i) at 2. now apply derivative_is, H.
Qed.

Lemma smooth_partials {m} (f : Mat m 1 -> R) : smooth_function f ->
  partials f (partial f) /\ forall i, (i < m)%nat -> smooth_function (partial f i).
Proof.
  intros Hf. split.
  - destruct (Hf 1%nat) as (_ & D & HD & _). intros i x t Hi. rewrite (partial_is f D); auto.
  - intros i Hi k. destruct (Hf (S k)) as (_ & D & HD & Class).
    rewrite (partial_is f D) by easy. now apply Class.
Qed.

Lemma class_sum {m} k l (f : nat -> Mat m 1 -> R) :
  (forall i, (i < l)%nat -> of_class k (f i)) -> of_class k (fun x => sum l (fun i => f i x)).
Proof.
  induction l; intros H; cbn [sum]; [apply class_const|]. apply class_plus; [auto | apply H; lia].
Qed.

(* The chain rule again, for a function of a smooth map. *)
Lemma class_after {m l} (h : Mat l 1 -> Mat m 1) : smooth_map h ->
  forall k f, of_class k f -> of_class k (fun x => f (h x)).
Proof.
  intros Hh. assert (C : forall f, continuous_function f -> continuous_function (fun x => f (h x))).
  { intros f Hf x eps He. destruct (Hf (h x) eps He) as (c & Hc & ?).
    destruct (map_continuous h x c Hh Hc) as (d & ? & ?). eauto. }
  induction k; intros f [? Hf]; (split; [auto|]); [easy|]. destruct Hf as (D & HD & Class).
  exists (fun j x => sum m (fun i => D i (h x) * partial (fun y => (h y).[i]) j x)). split.
  - intros j x t Hj. apply (chain_rule f D (fun s => h (replaced x j s))
      (fun i s => partial (fun y => (h y).[i]) j (replaced x j s))); eauto using class_continuous.
    intros i s _. now apply (smooth_partials _ (Hh i O)).
  - intros j Hj. apply class_sum. intros i Hi.
    apply class_mult; [auto | now apply (smooth_partials _ (Hh i O))].
Qed.

(* The derivative of f at x, in the direction v. *)
Definition differential {m} (f : Mat m 1 -> R) (x v : Mat m 1) : R :=
  sum m (fun j => partial f j x * v.[j]).

Lemma differential_bounds {m} (f : Mat m 1 -> R) A :
  smooth_function f -> exists L, forall L', L <= L' ->
  forall x, in_box A x -> (forall v, Rabs (differential f x v) <= L' * norm v) /\
    forall y, in_box A y ->
      Rabs (f y - f x - differential f x (msub y x)) <= L' * (distance y x * distance y x).
Proof.
  intros [HD Smooth]%smooth_partials.
  destruct (common_bound m (fun j L => forall x, in_box A x -> Rabs (partial f j x) <= L /\
    forall z, in_box A z -> Rabs (partial f j z - partial f j x) <= L * distance z x))
      as (L & ? & HL).
  { intros j Hj%Smooth. destruct (continuous_bounded _ A (proj1 (Hj O))) as [B HB].
    destruct (function_lipschitz _ A Hj) as [L HL]. exists (Rmax B L). intros L' Large x Hx.
    pose proof (Rmax_l B L). pose proof (Rmax_r B L). split; [generalize (HB x Hx); lra|].
    intros z Hz. generalize (HL x z Hx Hz) (norm_nonnegative (msub z x)). nra. }
  pose proof (pos_INR m). assert (0 <= INR m * L) by nra. assert (0 <= INR m * L * INR m) by nra.
  exists (INR m * L + INR m * L * INR m). intros L' ? x Hx. split.
  - intros v. apply Rle_trans with (INR m * (L * norm v)); [|generalize (norm_nonnegative v); nra].
    rewrite <- sum_const. apply abs_sum_le. intros j Hj.
    apply abs_mult_le; [now apply HL | now apply entry_le_norm].
  - intros y Hy. set (d := distance y x). assert (0 <= d) by apply norm_nonnegative.
    apply Rle_trans with (INR m * (L * (INR m * d) * d)); [|assert (0 <= d * d) by nra; nra].
    rewrite telescope. unfold differential. replace (_ - sum m _) with (sum m (fun j =>
      f (mixed (S j) x y) - f (mixed j x y) + -1 * (partial f j x * (msub y x).[j])))
      by (rewrite sum_plus, sum_scale; ring).
    rewrite <- sum_const. apply abs_sum_le. intros j Hj.
    destruct (one_entry f _ j x y HD Hj) as (z & Hz & ->). rewrite difference_at by easy.
    replace (_ + _) with ((partial f j z - partial f j x) * (y.[j] - x.[j])) by ring.
    apply abs_mult_le; [|now apply entry_le_distance]. eapply Rle_trans; [apply HL; auto|].
    + intros i Hi. generalize (Hz i Hi) (Hx i Hi) (Hy i Hi). clear. by_signs.
    + apply Rmult_le_compat_l; [lra|]. apply distance_le; [easy|]. intros i Hi.
      generalize (Hz i Hi) (entry_le_distance y x i Hi). fold d. clear. by_signs.
Qed.

(* Gronwall's bound for a path whose speed is at most L (its length + c), in each entry. *)
Lemma linear_growth {m} (w : R -> Mat m 1) w' L c t : 0 <= L -> 0 <= c ->
  (forall i s, (i < m)%nat -> amid 0 t s ->
    derives (fun s => (w s).[i]) s (w' i s) /\ Rabs (w' i s) <= L * (norm (w s) + c)) ->
  norm (w t) <= (norm (w 0) + c) * exp (2 * INR m * L * Rabs t).
Proof.
  intros HL Hc H. set (K := 2 * INR m * L). pose proof (norm_nonnegative (w 0)).
  assert (Bound : squares (w t) + c * c <= (squares (w 0) + c * c) * exp (2 * K * Rabs t)).
  { apply (exponential_bound (fun s => squares (w s) + c * c)
      (fun s => sum m (fun i => 2 * ((w s).[i] * w' i s)))); intros s Hs.
    - eapply derives_as; [apply derives_plus; [|apply derives_const] | apply Rplus_0_r].
      apply derives_sum. intros i Hi. destruct (H i s Hi Hs) as [D _].
      eapply derives_as; [apply (derives_mult _ _ _ _ _ D D) | cbv beta; ring].
    - replace (2 * K * _) with (INR m * (4 * L * (squares (w s) + c * c))) by (unfold K; ring).
      rewrite <- sum_const, <- norm_squared. apply abs_sum_le. intros i Hi.
      rewrite Rabs_mult, Rabs_pos_eq by lra.
      generalize (abs_mult_le _ _ _ _ (entry_le_norm (w s) i Hi) (proj2 (H i s Hi Hs))).
      generalize (Rmult_le_pos _ _ HL (pow2_ge_0 (norm (w s) - c))) (pow2_ge_0 c) (pow2_ge_0
        (norm (w s))).
      nra. }
  replace (2 * K * Rabs t) with (K * Rabs t + K * Rabs t) in Bound by ring.
  rewrite exp_plus, <- (norm_squared (w 0)) in Bound. pose proof (exp_pos (K * Rabs t)).
  set (E := exp _) in *. apply norm_le; [nra|].
  assert (0 <= norm (w 0) * c * (E * E)) by (repeat apply Rmult_le_pos; lra). nra.
Qed.

Section Linearised.
Context {m : nat} (Z : Field m).
Hypothesis Z_complete : complete Z.

(* A column of 2m entries holds a point and a direction. *)
Let point (y : Mat (m + m) 1) := column_of m (fun i => y.[i]).
Let direction (y : Mat (m + m) 1) := column_of m (fun i => y.[(m + i)%nat]).
Let Zi i x := (Z x).[i].

Program Definition linearised : Field (m + m) := {| at_Field y :=
  stack (m + m) (Z (point y)) (column_of m (fun i => differential (Zi i) (point y)
    (direction y))) |}.
Next Obligation.
  assert (P : smooth_map point) by (unfold point, column_of; smooth_entries).
  intros i j. unfold stack, column_of. apply function_mk, function_when.
  - intros k. apply (class_after point P k (fun x => Z x i j)), field_smooth.
  - apply function_mk, function_sum. intros l Hl. apply function_mult.
    + intros k. apply (class_after point P). now apply smooth_partials; [apply field_smooth|].
    + unfold direction, column_of. apply function_mk, function_any_entry.
Qed.

Lemma field_bounds A : exists L, 0 < L /\ forall i, (i < m)%nat -> forall x, in_box A x ->
  (forall v, Rabs (differential (Zi i) x v) <= L * norm v) /\ forall y, in_box A y ->
    Rabs (Zi i y - Zi i x - differential (Zi i) x (msub y x)) <= L * (distance y x * distance y x).
Proof. apply common_bound. intros. apply differential_bounds, field_smooth. Qed.

(* The point follows the flow, and the direction follows the differential along it. *)
Lemma linearised_parts (y : Curve (m + m)) t : solves_until y linearised t ->
  point (y t) = flow Z (point (y 0)) t /\ forall i, (i < m)%nat ->
    derives (fun s => (direction (y s)).[i]) t (differential (Zi i) (point (y t)) (direction
      (y t))).
Proof.
  intros Hy. split.
  - assert (Smooth : smooth_path (fun s => point (y s))).
    { intros i Hi. apply (smooth_ext (fun s => (y s).[i])); [|apply curve_smooth; lia].
      intros. unfold point. now rewrite column_at. }
    destruct (flow_solves Z (point (y 0)) Z_complete) as [? E].
    apply (unique_until Z {| curve_smooth := Smooth |}); auto using solves_always.
    intros s Hs. apply velocity_is. intros i Hi. cbn [at_Curve].
    apply (derives_ext (fun s => (y s).[i])); [intros; unfold point; now rewrite column_at|].
    eapply derives_as; [apply curve_derives; lia|]. rewrite Hy by easy. simpl. now entries.
  - intros i Hi. apply (derives_ext (fun s => (y s).[(m + i)%nat]));
      [intros; unfold direction; now rewrite column_at|].
    eapply derives_as; [apply curve_derives; lia|]. rewrite Hy by by_signs. simpl. entries.
    replace (m + i - m)%nat with i by lia. now rewrite column_at.
Qed.

Lemma linearised_complete : complete linearised.
Proof.
  apply bounded_complete. intros p T. destruct (curve_bounded (flow Z (point p)) T) as [B HB].
  destruct (field_bounds B) as (L & ? & HL).
  exists (Rmax B ((norm (direction p) + 0) * exp (2 * INR m * L * T))).
  intros y t <- Ht Hy i Hi. apply Rmax_Rle. destruct (lt_dec i m) as [Low|High]; [left|right].
  - destruct (linearised_parts y t Hy) as [E _]. generalize (box_of_norm _ _ (HB t Ht) i Low).
    rewrite <- E. unfold point. now rewrite column_at.
  - replace (y t).[i] with (direction (y t)).[(i - m)%nat]
      by (unfold direction; rewrite column_at by lia; f_equal; lia).
    eapply Rle_trans; [apply entry_le_norm; lia|]. eapply Rle_trans.
    + apply (linear_growth (fun s => direction (y s))
        (fun i s => differential (Zi i) (point (y s)) (direction (y s))) L 0); try lra.
      intros j s Hj Hs. destruct (linearised_parts y s) as [E D]; [eauto using solves_shorter|].
      split; [auto|]. rewrite Rplus_0_r, E. apply HL, box_of_norm, HB; [easy | by_signs].
    + apply Rmult_le_compat_l; [generalize (norm_nonnegative (direction (y 0))); lra|].
      apply exp_le, Rmult_le_compat_l; [generalize (pos_INR m); nra | easy].
Qed.

(* The error of the linear prediction obeys a linear equation, up to a term of the order h². *)
Lemma prediction p v : exists d M, 0 < d /\ forall h, Rabs h < d ->
  norm (msub (msub (flow Z (madd p (mscale h v)) 1) (flow Z p 1))
    (mscale h (direction (flow linearised (stack (m + m) p v) 1)))) <= M * (h * h).
Proof.
  destruct (flow_solves _ (stack (m + m) p v) linearised_complete) as [Hy Y0].
  destruct (flow_solves Z p Z_complete) as [Hu U0].
  assert (Parts := fun s => linearised_parts _ s (solves_always _ _ s Hy)). rewrite Y0 in Parts.
  replace (point (stack _ p v)) with p in Parts
    by (apply column_eq; intros; unfold point, column_of; now entries).
  set (y := flow linearised _) in *. set (u := flow Z p) in *.
  destruct (curve_bounded u 1) as [B HB], (stays_near Z u 1) as (C & ? & Near).
  destruct (field_bounds (B + 1)) as (L & ? & HL).
  set (V := INR m * norm v + 1). pose proof (pos_INR m). pose proof (norm_nonnegative v).
  assert (0 < C * V) by (apply Rmult_lt_0_compat; unfold V; nra).
  exists (/ (C * V)), (C * V * (C * V) * exp (2 * INR m * L * Rabs 1)).
  split; [now apply Rinv_0_lt_compat|]. intros h Small. pose proof (Rabs_pos h).
  apply (Rmult_lt_compat_l (C * V)) in Small; [rewrite Rinv_r in Small by lra | easy].
  destruct (flow_solves Z (madd p (mscale h v)) Z_complete) as [Hu' U0'].
  set (u' := flow Z (madd p (mscale h v))) in *.
  set (gap := C * V * Rabs h) in *.
  assert (Close : forall s, amid 0 1 s -> distance (u' s) (u s) <= gap).
  { assert (Start : distance (u' 0) (u 0) <= V * Rabs h).
    { apply Rle_trans with (INR m * (Rabs h * norm v)); [|unfold V; lra].
      rewrite U0, U0'. apply distance_le; [nra|]. intros i Hi. entries.
      replace (_ - _) with (h * v.[i]) by ring.
      apply abs_mult_le; [lra | now apply entry_le_norm]. }
    intros s Hs. assert (Rabs s <= 1) by (clear - Hs; by_signs).
    eapply Rle_trans; [apply Near; auto using solves_always|]; unfold gap in *; nra. }
  set (w s := msub (msub (u' s) (u s)) (mscale h (direction (y s)))).
  eapply Rle_trans; [apply (linear_growth w (fun i s => Zi i (u' s) - Zi i (u s) -
    h * differential (Zi i) (u s) (direction (y s))) L (gap * gap) 1); [lra | nra |]|].
  - intros i s Hi Hs. split.
    + apply (derives_ext (fun s => (u' s).[i] - (u s).[i] - h * (direction (y s)).[i]));
        [intros; unfold w; now entries|].
      destruct (Parts s) as [E D]. apply derives_minus; [|rewrite <- E; now apply derives_scale, D].
      unfold Zi. rewrite <- Hu, <- Hu'. apply derives_minus; now apply curve_derives.
    + assert (norm (u s) <= B) by (apply HB; clear - Hs; by_signs). specialize (Close s Hs).
      destruct (HL i Hi (u s)) as [Linear Square]; [apply box_of_norm; lra|].
      replace (_ - h * _) with (differential (Zi i) (u s) (w s) +
        (Zi i (u' s) - Zi i (u s) - differential (Zi i) (u s) (msub (u' s) (u s)))).
      * eapply Rle_trans; [apply Rabs_triang|]. rewrite Rmult_plus_distr_l.
        apply Rplus_le_compat; [easy|].
        eapply Rle_trans; [apply Square, box_of_norm; generalize (norm_triangle (u' s) (u s));
          lra|].
        apply Rmult_le_compat_l; [lra|]. apply Rmult_le_compat; auto using norm_nonnegative.
      * enough (differential (Zi i) (u s) (w s) + h * differential (Zi i) (u s) (direction (y s)) =
          differential (Zi i) (u s) (msub (u' s) (u s))) by lra.
        unfold differential. rewrite <- sum_scale, <- sum_plus. apply sum_ext.
        intros. unfold w. entries. ring.
  - replace (norm (w 0)) with 0.
    + replace (gap * gap) with (C * V * (C * V) * Rabs h ^ 2) by (unfold gap; ring).
      rewrite pow2_abs. lra.
    + unfold norm, squares. rewrite sum_zero, sqrt_0; [easy|]. intros i Hi.
      unfold w, direction, column_of.
      rewrite U0, U0', Y0. entries. replace (m + i - m)%nat with i by lia. ring.
Qed.

Lemma flow_partials i : (i < m)%nat -> partials (fun p => (flow Z p 1).[i]) (fun j p =>
  (flow linearised (stack (m + m) p (replaced (mzero m 1) j 1)) 1).[(m + i)%nat]).
Proof.
  intros Hi j x t Hj eps He. set (p := replaced x j t). set (v := replaced (mzero m 1) j 1).
  destruct (prediction p v) as (d & M & Hd & H). pose proof (Rabs_pos M).
  assert (Hc : 0 < eps / (Rabs M + 1)) by (apply Rdiv_lt_0_compat; lra).
  exists (mkposreal _ (Rmin_pos _ _ Hd Hc)). intros h Hh [Error%H Small]%Rmin_Rgt_l.
  replace (replaced x j (t + h)) with (madd p (mscale h v)).
  2: { apply column_eq. intros. unfold p, v, replaced, column_of. entries. cases; ring. }
  apply box_of_norm in Error. specialize (Error i Hi). revert Error.
  generalize (flow Z (madd p (mscale h v)) 1) (flow Z p 1) (flow linearised (stack (m + m) p v) 1).
  intros a b c. unfold direction, column_of. entries. intros Error.
  set (q := _ / h - _). replace (_ - h * _) with (q * h) in Error by (unfold q; now field).
  rewrite Rabs_mult in Error. pose proof (Rabs_pos_lt h Hh). pose proof (Rle_abs M).
  assert (Rabs q <= M * Rabs h).
  { apply (Rmult_le_reg_r (Rabs h)); [easy|]. generalize (pow2_abs h). nra. }
  assert (eps / (Rabs M + 1) * (Rabs M + 1) = eps) by (field; lra). nra.
Qed.

End Linearised.

Lemma time_one_class k : forall m (Z : Field m) i, complete Z -> (i < m)%nat ->
  of_class k (fun p => (flow Z p 1).[i]).
Proof.
  induction k; intros m Z i Complete Hi; (split; [now apply flow_continuous|]); [easy|].
  eexists. split; [now apply flow_partials|]. intros j _.
  apply (class_after (fun p : Mat m 1 => stack (m + m) p (replaced (mzero m 1) j 1)))
    with (f := fun y => (flow (linearised Z) y 1).[(m + i)%nat]); [smooth_entries|].
  apply IHk; [now apply linearised_complete | lia].
Qed.

(* To run for time t is to run for time 1 at the speed t, which one more entry holds. *)
Theorem flow_smooth {m l} (Z : Field m) (start : Mat l 1 -> Mat m 1) time i :
  smooth_map start -> smooth_function time -> (i < m)%nat ->
  smooth_function (fun x => (flow Z (start x) (time x)).[i]).
Proof.
  intros Hs Ht Hi. destruct (classic (complete Z)) as [Complete|No].
  2: { eapply function_ext; [|apply (Hs i O)]. intros. simpl. now rewrite when_false. }
  set (point (y : Mat (S m) 1) := column_of m (fun j => y.[j])).
  set (paired (p : Mat m 1) c := column_of (S m) (fun j => when (j < m)%nat p.[j] c)).
  assert (Point : forall p c, point (paired p c) = p).
  { intros. apply column_eq. intros. unfold point, paired, column_of. now entries. }
  assert (Smooth : smooth_map (fun y => paired (mscale y.[m] (Z (point y))) 0)).
  { intros a b. unfold paired, column_of, mscale.
    apply function_mk, function_when, function_const.
    apply function_mk, function_mult; [apply function_any_entry|].
    intros k. apply (class_after point) with (f := fun x => (Z x).[a]); [|apply field_smooth].
    unfold point, column_of. smooth_entries. }
  set (Y := {| field_smooth := Smooth |}).
  assert (Run : forall p c, exists y, solves y Y /\ forall t, y t = paired (flow Z p (c * t)) c).
  { intros p c. destruct (flow_solves Z p Complete) as [Hu _]. set (u := flow Z p) in *.
    assert (Path : smooth_path (fun t => paired (u (c * t)) c)).
    { intros j Hj. apply (smooth_ext (fun t => when (j < m)%nat (u (c * t)).[j] c)).
      { intros. unfold paired. now rewrite column_at. }
      cases; [|apply smooth_const].
      apply (smooth_comp (fun s => (u s).[j])); [now apply curve_smooth | smoothness]. }
    exists {| curve_smooth := Path |}. split; [|easy]. intros t. apply velocity_is. intros j Hj.
    cbn [Y at_Field at_Curve]. rewrite Point, <- Hu.
    apply (derives_ext (fun t => when (j < m)%nat (u (c * t)).[j] c)).
    { intros. unfold paired. now rewrite column_at. }
    unfold paired. rewrite !column_at, (when_false (m < m)%nat) by lia.
    cases; [|apply derives_const].
    eapply derives_as.
    - apply (derives_comp (fun s => (u s).[j]) (fun s => c * s));
        [apply derives_scale, derives_id | now apply curve_derives].
    - entries. ring. }
  assert (Begin : forall p c, flow Z p (c * 0) = p) by (intros; rewrite Rmult_0_r;
    now apply flow_solves).
  assert (All : complete Y).
  { intros q. destruct (Run (point q) q.[m]) as (y & ? & E). exists y. split; [easy|].
    rewrite E, Begin. apply column_eq. intros j ?. unfold paired, point, column_of.
    destruct (Nat.eq_dec j m) as [->|]; now entries. }
  apply (function_ext (fun x => (flow Y (paired (start x) (time x)) 1).[i])).
  - intros x. destruct (Run (start x) (time x)) as (y & Hy & E).
    destruct (flow_solves Y (paired (start x) (time x)) All) as [? E0].
    rewrite (unique_solution Y (flow Y _) y), E, Rmult_1_r; auto; [|now rewrite E, Begin].
    unfold paired, column_of. now entries.
  - intros k. apply (class_after (fun x => paired (start x) (time x)))
      with (f := fun y => (flow Y y 1).[i]); [|apply time_one_class; auto].
    intros a b. unfold paired, column_of. apply function_mk, function_when; auto.
Qed.
