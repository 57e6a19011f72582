(* Smooth functions of several variables: they are Lipschitz on boxes, and obey the chain rule. *)
From Ands Require Export Euclid.

Section Partials.
Context {m : nat}.
Implicit Types (f h : Mat m 1 -> R) (x y z : Mat m 1).

Definition continuous_function f : Prop := forall x eps, 0 < eps ->
  exists d, 0 < d /\ forall y, distance y x < d -> Rabs (f y - f x) < eps.

(* x, with t in place of entry i. *)
Definition replaced x (i : nat) (t : R) := column_of m (fun j => when (j = i) t x.[j]).

(* D i is the partial derivative of f by entry i. *)
Definition partials f (D : nat -> Mat m 1 -> R) : Prop :=
  forall i x t, (i < m)%nat -> derives (fun s => f (replaced x i s)) t (D i (replaced x i t)).

(* The class C^k: all partial derivatives up to order k exist, and are continuous. *)
Fixpoint of_class (k : nat) f : Prop :=
  continuous_function f /\
  match k with
  | O => True
  | S j => exists D, partials f D /\ forall i, (i < m)%nat -> of_class j (D i)
  end.

Definition smooth_function f : Prop := forall k, of_class k f.

(** * Sums, products and compositions *)

Lemma continuous_const c : continuous_function (fun _ => c).
Proof. intros x eps ?. exists 1. split; intros; by_signs. Qed.

Lemma continuous_comp (a : R -> R) f :
  unbroken a -> continuous_function f -> continuous_function (fun x => a (f x)).
Proof.
  intros Ha Hf x eps He. destruct (Ha (f x) eps He) as (c & Hc & ?).
  destruct (Hf x c Hc) as (d & ? & ?). eauto.
Qed.

Lemma continuous_plus f h :
  continuous_function f -> continuous_function h -> continuous_function (fun x => f x + h x).
Proof.
  intros Hf Hh x eps He. destruct (Hf x (eps / 2)) as (d1 & ? & H1); [lra|].
  destruct (Hh x (eps / 2)) as (d2 & ? & H2); [lra|].
  exists (Rmin d1 d2). split; [now apply Rmin_pos|]. intros y [N1%H1 N2%H2]%Rmin_Rgt_l. by_signs.
Qed.

Lemma continuous_mult f h :
  continuous_function f -> continuous_function h -> continuous_function (fun x => f x * h x).
Proof.
  intros Hf Hh.
  assert (Square : forall c f, continuous_function f -> continuous_function (fun x => c * f x ^ 2)).
  { intros c f0. apply (continuous_comp (fun t => c * t ^ 2)), smooth_unbroken. smoothness. }
  replace (fun x => f x * h x)
    with (fun x => / 2 * (f x + h x) ^ 2 + (- / 2 * f x ^ 2 + - / 2 * h x ^ 2))
    by (extensionality x; field).
  repeat first [assumption | apply Square | apply continuous_plus].
Qed.

Lemma class_continuous k f : of_class k f -> continuous_function f.
Proof. destruct k; now intros []. Qed.

Lemma class_lower k : forall f, of_class (S k) f -> of_class k f.
Proof. induction k; intros f (? & D & ? & ?); (split; [easy|]); eauto. Qed.

Lemma class_const k : forall c, of_class k (fun _ => c).
Proof.
  induction k; (split; [apply continuous_const|]); [easy|].
  exists (fun _ _ => 0). split; [|easy]. intros i x t _. apply derives_const.
Qed.

Lemma class_plus k : forall f h, of_class k f -> of_class k h -> of_class k (fun x => f x + h x).
Proof.
  induction k; intros f h [? Hf] [? Hh]; (split; [now apply continuous_plus|]); [easy|].
  destruct Hf as (D & ? & ?), Hh as (E & ? & ?). exists (fun i x => D i x + E i x).
  split; [|auto]. intros i x t ?. apply derives_plus; auto.
Qed.

Lemma class_mult k : forall f h, of_class k f -> of_class k h -> of_class k (fun x => f x * h x).
Proof.
  induction k; intros f h Hf Hh; (split; [apply continuous_mult; apply Hf || apply Hh|]); [easy|].
  pose proof (class_lower _ _ Hf). pose proof (class_lower _ _ Hh).
  destruct Hf as (_ & D & ? & ?), Hh as (_ & E & ? & ?).
  exists (fun i x => D i x * h x + f x * E i x). split.
  - intros i x t ?.
    apply (derives_mult (fun s => f (replaced x i s)) (fun s => h (replaced x i s))); auto.
  - intros. apply class_plus; apply IHk; auto.
Qed.

Lemma class_comp k : forall a f, smooth a -> of_class k f -> of_class k (fun x => a (f x)).
Proof.
  induction k; intros a f Ha Hf;
    (split; [apply continuous_comp; [now apply smooth_unbroken | apply Hf]|]); [easy|].
  pose proof (class_lower _ _ Hf). destruct Hf as (_ & D & ? & ?).
  destruct (smooth_step a Ha) as (a' & ? & ?). exists (fun i x => a' (f x) * D i x). split.
  - intros i x t ?. apply derives_comp; auto.
  - intros. apply class_mult; auto.
Qed.

Lemma function_ext f h : (forall x, f x = h x) -> smooth_function f -> smooth_function h.
Proof. now intros <-%functional_extensionality. Qed.

Lemma function_const c : smooth_function (fun _ => c).
Proof. intros k. apply class_const. Qed.

Lemma function_plus f h :
  smooth_function f -> smooth_function h -> smooth_function (fun x => f x + h x).
Proof. intros ? ? k. now apply class_plus. Qed.

Lemma function_mult f h :
  smooth_function f -> smooth_function h -> smooth_function (fun x => f x * h x).
Proof. intros ? ? k. now apply class_mult. Qed.

Lemma function_comp a f : smooth a -> smooth_function f -> smooth_function (fun x => a (f x)).
Proof. intros ? ? k. now apply class_comp. Qed.

Lemma function_entry j : (j < m)%nat -> smooth_function (fun x => x.[j]).
Proof.
  intros Hj k. apply class_lower. split.
  - intros x eps ?. exists eps. split; [easy|]. intros y. generalize (entry_le_distance y x j Hj).
    lra.
  - exists (fun i _ => when (j = i) 1 0). split; [|intros; apply class_const].
    intros i x t _. apply (derives_ext (fun s => when (j = i) s x.[j])).
    + intros. unfold replaced. now rewrite column_at.
    + cases; [apply derives_id | apply derives_const].
Qed.

Lemma function_sum l (f : nat -> Mat m 1 -> R) : (forall i, (i < l)%nat -> smooth_function (f i)) ->
  smooth_function (fun x => sum l (fun i => f i x)).
Proof.
  induction l; intros H; simpl; [apply function_const|]. apply function_plus; [auto | apply H; lia].
Qed.

(** * Going from x to y, one entry at a time *)

(* The first k entries of y, and the others of x. *)
Definition mixed k x y := column_of m (fun j => when (j < k)%nat y.[j] x.[j]).

Lemma telescope f x y : f y - f x = sum m (fun k => f (mixed (S k) x y) - f (mixed k x y)).
Proof.
  assert (H : forall a l, sum l (fun k => a (S k) - a k) = a l - a O) by (induction l; simpl; lra).
  rewrite (H (fun k => f (mixed k x y))). unfold mixed.
  do 2 f_equal; apply column_eq; intros; rewrite column_at by easy; now entries.
Qed.

Lemma one_entry f D k x y : partials f D -> (k < m)%nat -> exists z,
  (forall j, (j < m)%nat -> amid x.[j] y.[j] z.[j]) /\
  f (mixed (S k) x y) - f (mixed k x y) = D k z * (y.[k] - x.[k]).
Proof.
  intros HD Hk. set (w := mixed k x y).
  destruct (mean_value_amid (fun s => f (replaced w k s)) (fun s => D k (replaced w k s))
    x.[k] y.[k]) as (s & Hs & E); [auto|].
  exists (replaced w k s). rewrite <- E. unfold replaced, w, mixed. split.
  - intros j Hj. rewrite !column_at by easy. cases; subst; auto; by_signs.
  - do 2 f_equal; apply column_eq; intros; rewrite !column_at by easy; cases; subst; easy || lia.
Qed.

Lemma continuous_bounded f A : continuous_function f ->
  exists B, forall x, in_box A x -> Rabs (f x) <= B.
Proof.
  intros Hf. destruct (bounded_on_boxes m (fun y : nat -> R => Rabs (f (column_of m y))) A)
    as [B HB].
  - intros x. destruct (Hf (column_of m x) 1 Rlt_0_1) as (d & Hd & Near).
    destruct (near_in_entries m d Hd) as (d' & Hd' & Small).
    exists d', (Rabs (f (column_of m x)) + 1). split; [easy|]. intros y Hy.
    enough (Rabs (f (column_of m y) - f (column_of m x)) < 1) by by_signs.
    apply Near, Small. intros. rewrite !column_at; auto.
  - exists B. intros x Hx. replace x with (column_of m (fun i => x.[i])); [now apply HB|].
    apply column_eq. intros. now rewrite column_at.
Qed.

(* The partial derivatives are bounded on a box, so the mean value theorem gives a constant. *)
Lemma function_lipschitz f A : smooth_function f -> exists L, forall x y,
  in_box A x -> in_box A y -> Rabs (f y - f x) <= L * distance y x.
Proof.
  intros Hf. destruct (Hf 1%nat) as (_ & D & HD & Continuous).
  destruct (common_bound m (fun i B => forall x, in_box A x -> Rabs (D i x) <= B)) as (B & _ & HB).
  { intros i Hi. destruct (continuous_bounded (D i) A) as [B HB]; [now apply Continuous|].
    exists B. intros B' ? x Hx%HB. lra. }
  exists (INR m * B). intros x y Hx Hy. rewrite telescope, Rmult_assoc, <- sum_const.
  apply abs_sum_le. intros k Hk. destruct (one_entry f D k x y HD Hk) as (z & Hz & ->).
  apply abs_mult_le; [|now apply entry_le_distance]. apply HB; [easy|].
  intros j Hj. generalize (Hz j Hj) (Hx j Hj) (Hy j Hj). by_signs.
Qed.

(** * The chain rule *)

Lemma common_radius (P : nat -> R -> Prop) t :
  (forall i, (i < m)%nat -> exists d, 0 < d /\ forall s, Rabs (s - t) < d -> P i s) ->
  exists d, 0 < d /\ forall s i, Rabs (s - t) < d -> (i < m)%nat -> P i s.
Proof.
  induction m as [|l IH]; intros H; [exists 1; split; [lra|lia]|].
  destruct IH as (d & ? & Hd); [auto|]. destruct (H l) as (d' & ? & Hd'); [lia|].
  exists (Rmin d d'). split; [now apply Rmin_pos|]. intros s i []%Rmin_Rgt_l ?.
  destruct (Nat.eq_dec i l) as [->|]; [auto | apply Hd; easy || lia].
Qed.

(* If w changes by nearly a times what v does, then w' = a v'. *)
Lemma derives_by_factor (v w : R -> R) t a l : derives v t l ->
  (forall eps, 0 < eps -> exists d, 0 < d /\ forall s, Rabs (s - t) < d ->
    exists b, Rabs (b - a) < eps /\ w s - w t = b * (v s - v t)) ->
  derives w t (a * l).
Proof.
  intros Hv Hw eps He. pose proof (Rabs_pos a). pose proof (Rabs_pos l).
  set (c := Rmin 1 (eps / (Rabs a + Rabs l + 2))).
  assert (Hc : 0 < c) by (apply Rmin_pos; [|apply Rdiv_lt_0_compat]; lra).
  assert (c <= 1) by apply Rmin_l. assert (c * (Rabs a + Rabs l + 2) <= eps).
  { apply Rle_trans with (eps / (Rabs a + Rabs l + 2) * (Rabs a + Rabs l + 2)); [|right; field;
      lra].
    apply Rmult_le_compat_r; [lra | apply Rmin_r]. }
  destruct (Hv c Hc) as [d1 H3]. destruct (Hw c Hc) as (d2 & Hd2 & H4).
  exists (mkposreal _ (Rmin_pos d1 d2 (cond_pos d1) Hd2)). intros s Hs [N1 N2]%Rmin_Rgt_l.
  destruct (H4 (t + s)) as (b & Hb & ->); [now replace (t + s - t) with s by ring|].
  specialize (H3 s Hs N1). set (q := (v (t + s) - v t) / s) in *.
  replace (_ - a * l) with ((b - a) * q + a * (q - l)) by (unfold q; now field).
  eapply Rle_lt_trans; [apply Rabs_triang|].
  assert (Rabs ((b - a) * q) <= c * (Rabs l + 1)).
  { apply abs_mult_le; [lra|]. generalize (Rabs_triang_inv q l). lra. }
  assert (Rabs (a * (q - l)) <= Rabs a * c) by (apply abs_mult_le; lra). lra.
Qed.

Lemma chain_rule f D (u : R -> Mat m 1) u' t :
  partials f D -> (forall i, (i < m)%nat -> continuous_function (D i)) ->
  (forall i s, (i < m)%nat -> derives (fun s => (u s).[i]) s (u' i s)) ->
  derives (fun s => f (u s)) t (sum m (fun i => D i (u t) * u' i t)).
Proof.
  intros HD Continuous Hu. set (step k s := f (mixed (S k) (u t) (u s)) - f (mixed k (u t) (u s))).
  apply (derives_ext (fun s => f (u t) + sum m (fun k => step k s))).
  { intros s. unfold step. rewrite <- telescope. ring. }
  eapply derives_as; [apply derives_plus; [apply derives_const|] | apply Rplus_0_l].
  apply derives_sum. intros k Hk. apply (derives_by_factor (fun s => (u s).[k])); [auto|].
  intros eps He. destruct (Continuous k Hk (u t) eps He) as (c & Hc & Near).
  destruct (near_in_entries m c Hc) as (c' & [Hc' _] & Small).
  destruct (common_radius (fun i s => Rabs ((u s).[i] - (u t).[i]) < c') t) as (d & ? & Hd).
  { intros i Hi. apply (derives_unbroken (fun s => (u s).[i]) (u' i)); auto. }
  exists d. split; [easy|]. intros s Hs. unfold step.
  destruct (one_entry f D k (u t) (u s) HD Hk) as (z & Hz & ->).
  destruct (one_entry f D k (u t) (u t) HD Hk) as (z' & _ & ->).
  exists (D k z). split; [|ring]. apply Near, Small.
  intros j Hj. generalize (Hz j Hj) (Hd s j Hs Hj). by_signs.
Qed.

Lemma derivatives_along k : forall f (u : R -> Mat m 1), of_class k f ->
  (forall i, (i < m)%nat -> has_derivatives k (fun s => (u s).[i])) ->
  has_derivatives k (fun s => f (u s)).
Proof.
  induction k; [easy|]. intros f u (_ & D & HD & Class) Hu.
  set (u' i := derivative (fun s => (u s).[i])).
  assert (Hu' : forall i, (i < m)%nat ->
    (forall s, derives (fun s => (u s).[i]) s (u' i s)) /\ has_derivatives k (u' i)).
  { intros i (v & Hv & ?)%Hu. replace (u' i) with v; [easy|].
    extensionality s. symmetry. now apply derivative_is. }
  exists (fun s => sum m (fun i => D i (u s) * u' i s)). split.
  - intros t. apply chain_rule; eauto using class_continuous. intros. now apply Hu'.
  - enough (Sum : forall l, (l <= m)%nat ->
      has_derivatives k (fun s => sum l (fun i => D i (u s) * u' i s))) by auto.
    induction l; intros Hl; simpl; [apply derivatives_const|].
    apply derivatives_plus; [apply IHl; lia|]. apply derivatives_mult; [|now apply Hu'].
    apply IHk; auto using fewer_derivatives.
Qed.

End Partials.
