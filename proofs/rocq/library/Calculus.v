(* Functions of one real variable: derivatives, smoothness, first times, Gronwall's bound. *)
Set Warnings "-ambiguous-paths".
From Coquelicot Require Import Coquelicot.
From Ands Require Export Setting.

(* [derives f t l] says that f'(t) = l. *)
Notation derives := derivable_pt_lim.

(* s lies between a and b, in either order. *)
Definition amid (a b s : R) : Prop := a <= s <= b \/ b <= s <= a.

(* Linear arithmetic with absolute values. *)
Ltac by_signs := unfold amid, Rabs in *; repeat destruct Rcase_abs; lra.

Lemma exp_le s t : s <= t -> exp s <= exp t.
Proof. intros [H| ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma abs_mult_le a b A B : Rabs a <= A -> Rabs b <= B -> Rabs (a * b) <= A * B.
Proof. intros. rewrite Rabs_mult. apply Rmult_le_compat; auto using Rabs_pos. Qed.

(* The number that has the property, if just one has. This needs no axiom of choice. *)
Definition the (P : R -> Prop) : R := real (Lub_Rbar P).

Lemma the_unique (P : R -> Prop) t : P t -> (forall s, P s -> s = t) -> the P = t.
Proof.
  intros Ht H. unfold the. rewrite (is_lub_Rbar_unique P t); [easy|]. split.
  - intros s ->%H. apply Rle_refl.
  - intros b Hb. now apply Hb.
Qed.

(** * Derivatives *)

Lemma derives_as f t l l' : derives f t l -> l = l' -> derives f t l'.
Proof. now intros ? <-. Qed.

Lemma derives_ext f h t l : (forall s, f s = h s) -> derives f t l -> derives h t l.
Proof. now intros <-%functional_extensionality. Qed.

Lemma derives_near f h t l d :
  0 < d -> (forall s, Rabs (s - t) < d -> f s = h s) -> derives f t l -> derives h t l.
Proof.
  intros Hd H. rewrite <- !is_derive_Reals. apply is_derive_ext_loc. now exists (mkposreal d Hd).
Qed.

Lemma derives_const c t : derives (fun _ => c) t 0.
Proof. apply derivable_pt_lim_const. Qed.

Lemma derives_id t : derives (fun s => s) t 1.
Proof. apply derivable_pt_lim_id. Qed.

Lemma derives_plus f h t a b :
  derives f t a -> derives h t b -> derives (fun s => f s + h s) t (a + b).
Proof. apply derivable_pt_lim_plus. Qed.

Lemma derives_minus f h t a b :
  derives f t a -> derives h t b -> derives (fun s => f s - h s) t (a - b).
Proof. apply derivable_pt_lim_minus. Qed.

Lemma derives_mult f h t a b :
  derives f t a -> derives h t b -> derives (fun s => f s * h s) t (a * h t + f t * b).
Proof. apply derivable_pt_lim_mult. Qed.

Lemma derives_comp f h t a b :
  derives h t a -> derives f (h t) b -> derives (fun s => f (h s)) t (b * a).
Proof. apply derivable_pt_lim_comp. Qed.

Lemma derives_scale c f t a : derives f t a -> derives (fun s => c * f s) t (c * a).
Proof. apply derivable_pt_lim_scal. Qed.

Lemma derives_shift f t c l : derives f (t + c) l -> derives (fun s => f (s + c)) t l.
Proof.
  intros H. eapply derives_as.
  - apply (derives_comp f (fun s => s + c)); [|apply H].
    apply derives_plus; [apply derives_id | apply derives_const].
  - ring.
Qed.

Lemma derives_exp c t : derives (fun s => exp (c * s)) t (exp (c * t) * c).
Proof. apply is_derive_Reals. auto_derive; [easy|ring]. Qed.

Lemma derives_sum m (f : nat -> R -> R) l t : (forall i, (i < m)%nat -> derives (f i) t (l i)) ->
  derives (fun s => sum m (fun i => f i s)) t (sum m l).
Proof.
  induction m; intros H; simpl; [apply derives_const|]. apply derives_plus; [auto | apply H; lia].
Qed.

(* The derivative of a function that has one. *)
Definition derivative : (R -> R) -> R -> R := Derive.

Lemma derivative_is f t l : derives f t l -> derivative f t = l.
Proof. intros H. now apply is_derive_unique, is_derive_Reals. Qed.

Lemma mean_value_amid f f' a b : (forall s, amid a b s -> derives f s (f' s)) ->
  exists s, amid a b s /\ f b - f a = f' s * (b - a).
Proof.
  unfold amid. intros H. destruct (Rtotal_order a b) as [L|[->|L]]; [|exists b; lra|].
  - destruct (MVT_cor2 f f' a b L) as (s & ? & ?); [auto|]. exists s. lra.
  - destruct (MVT_cor2 f f' b a L) as (s & ? & ?); [auto|]. exists s. lra.
Qed.

Lemma bounded_slope f f' a b B :
  (forall s, amid a b s -> derives f s (f' s)) -> (forall s, amid a b s -> Rabs (f' s) <= B) ->
  Rabs (f b - f a) <= B * Rabs (b - a).
Proof.
  intros H HB. destruct (mean_value_amid f f' a b H) as (s & Hs & ->).
  apply abs_mult_le; [auto|lra].
Qed.

(* Gronwall's bound, forwards or backwards in time. *)
Lemma exponential_bound f f' K t : (forall s, amid 0 t s -> derives f s (f' s)) ->
  (forall s, amid 0 t s -> Rabs (f' s) <= K * f s) -> f t <= f 0 * exp (K * Rabs t).
Proof.
  intros H HK.
  assert (exists c, c * t = - (K * Rabs t) /\ forall s, amid 0 t s -> (f' s + c * f s) * t <= 0)
    as (c & Hc & Sign).
  { unfold Rabs. destruct Rcase_abs; [exists K | exists (- K)]; (split; [ring|]);
      intros s Hs%HK%Rabs_le_between; nra. }
  destruct (mean_value_amid (fun s => f s * exp (c * s))
    (fun s => f' s * exp (c * s) + f s * (exp (c * s) * c)) 0 t) as (s & Hs & E).
  { intros s Hs. apply (derives_mult f (fun s => exp (c * s))); auto using derives_exp. }
  rewrite Rmult_0_r, exp_0 in E. specialize (Sign s Hs). pose proof (exp_pos (c * s)).
  assert (Less : f t * exp (c * t) <= f 0) by nra.
  rewrite Hc, exp_Ropp in Less. apply Rle_div_l; [apply exp_pos | exact Less].
Qed.

(** * Continuity, and induction along an interval *)

Definition unbroken (f : R -> R) : Prop := forall t eps, 0 < eps ->
  exists d, 0 < d /\ forall s, Rabs (s - t) < d -> Rabs (f s - f t) < eps.

Lemma unbroken_iff f : unbroken f <-> forall t, continuity_pt f t.
Proof.
  split; intros H t eps He; destruct (H t eps He) as (d & Hd & Near); exists d; (split; [easy|]).
  - intros s [_ Hs]. now apply Near.
  - intros s Hs. destruct (Req_dec t s) as [->|]; [clear Hs; by_signs | now apply Near].
Qed.

Lemma derives_unbroken f f' : (forall t, derives f t (f' t)) -> unbroken f.
Proof.
  intros H. apply unbroken_iff. intros t. apply derivable_continuous_pt. now exists (f' t); apply H.
Qed.

(* What holds at a, and spreads across a neighbourhood of each point, holds at b. *)
Lemma interval_induction (Q : R -> Prop) a b : a <= b -> Q a ->
  (forall c, a <= c <= b -> exists d, 0 < d /\
    forall s t, a <= s -> c - d < s <= c -> c <= t < c + d -> Q s -> Q t) -> Q b.
Proof.
  intros Hab Qa Step. destruct (completeness (fun s => a <= s <= b /\ Q s)) as (c & Upper & Least).
  { exists b. intros s. tauto. } { exists a. split; [lra|easy]. }
  assert (a <= c) by (apply Upper; split; [lra|easy]).
  assert (c <= b) by (apply Least; intros s; tauto).
  destruct (Step c) as (d & Hd & Spread); [easy|].
  assert (exists s, (a <= s <= b /\ Q s) /\ c - d < s) as (s & Hs & Close).
  { apply NNPP. intros No. enough (c <= c - d) by lra.
    apply Least. intros s Hs. apply Rnot_lt_le. eauto. }
  pose proof (Upper s Hs). destruct Hs as [? Qs].
  destruct (Rlt_le_dec b (c + d)); [apply (Spread s); easy || lra|].
  enough (c + d / 2 <= c) by lra. apply Upper. split; [lra|]. apply (Spread s); easy || lra.
Qed.

Lemma first_time_forwards f level t : unbroken f -> 0 <= t -> f 0 < level -> level <= f t ->
  exists s, 0 <= s <= t /\ f s = level /\ forall s', 0 <= s' < s -> f s' < level.
Proof.
  intros Hf Ht Start End. apply NNPP. intros No.
  enough (All : forall s, 0 <= s <= t -> f s < level) by (specialize (All t); lra).
  apply (interval_induction (fun c => forall s, 0 <= s <= c -> f s < level) 0 t Ht).
  { intros s Hs. now replace s with 0 by lra. }
  intros c Hc. destruct (Req_dec (f c) level) as [E|E].
  - assert (exists s, 0 <= s < c /\ level <= f s) as (s0 & ? & ?).
    { apply NNPP. intros None. apply No. exists c. repeat split; try tauto.
      intros s Hs. apply Rnot_le_lt. eauto. }
    exists (c - s0). split; [lra|]. intros s s' ? ? ? Before. specialize (Before s0). lra.
  - destruct (Hf c (Rabs (f c - level))) as (d & Hd & Near); [by_signs|].
    exists d. split; [easy|]. intros s s' ? ? ? Before x Hx.
    generalize (Near s) (Near x) (Before s) (Before x). by_signs.
Qed.

(* A continuous function that rises to a level, forwards or backwards, does so for a first time. *)
Lemma first_time_amid f level t : unbroken f -> f 0 < level -> level <= f t ->
  exists s, amid 0 t s /\ f s = level /\ forall s', amid 0 s s' -> s' <> s -> f s' < level.
Proof.
  unfold amid. intros Hf Start End. destruct (Rle_lt_dec 0 t).
  - destruct (first_time_forwards f level t) as (s & ? & ? & Before); auto.
    exists s. repeat split; auto. intros. apply Before. lra.
  - destruct (first_time_forwards (fun s => f (- s)) level (- t)) as (s & ? & ? & Before);
      rewrite ?Ropp_0, ?Ropp_involutive; try lra.
    + intros c eps He. destruct (Hf (- c) eps He) as (d & ? & Near).
      exists d. split; [easy|]. intros s Hs. apply Near. by_signs.
    + exists (- s). repeat split; try lra. intros s' ? ?.
      rewrite <- (Ropp_involutive s'). apply Before. lra.
Qed.

(** * Smoothness *)

Fixpoint has_derivatives (k : nat) (f : R -> R) : Prop :=
  match k with
  | O => True
  | S j => exists f', (forall t, derives f t (f' t)) /\ has_derivatives j f'
  end.

Lemma smooth_step f : smooth f -> exists f', (forall t, derives f t (f' t)) /\ smooth f'.
Proof. intros (D & <- & H). exists (D 1%nat). split; [easy|]. now exists (fun k => D (S k)). Qed.

Lemma smooth_derives f t : smooth f -> derives f t (derivative f t).
Proof. intros (f' & H & _)%smooth_step. now rewrite (derivative_is f t (f' t)). Qed.

Lemma smooth_unbroken f : smooth f -> unbroken f.
Proof. intros (f' & H & _)%smooth_step. now apply (derives_unbroken f f'). Qed.

Lemma smooth_iff f : smooth f <-> forall k, has_derivatives k f.
Proof.
  split.
  - intros H k. revert f H. induction k; [easy|]. intros f (f' & ? & ?)%smooth_step. simpl. eauto.
  - intros H. exists (fun k => Nat.iter k derivative f). split; [easy|].
    assert (Step : forall h j, has_derivatives (S j) h ->
      (forall t, derives h t (derivative h t)) /\ has_derivatives j (derivative h)).
    { intros h j (h' & Hh & ?). replace (derivative h) with h'; [easy|].
      extensionality t. symmetry. now apply derivative_is. }
    assert (All : forall k j, has_derivatives j (Nat.iter k derivative f)).
    { induction k; [easy|]. intros j. now apply Step. }
    intros k. now apply (Step _ O).
Qed.

Lemma fewer_derivatives k : forall f, has_derivatives (S k) f -> has_derivatives k f.
Proof. induction k; [easy|]. intros f (f' & ? & ?). exists f'. auto. Qed.

Lemma derivatives_const k : forall c, has_derivatives k (fun _ => c).
Proof. induction k; [easy|]. exists (fun _ => 0). auto using derives_const. Qed.

Lemma derivatives_plus k : forall f h,
  has_derivatives k f -> has_derivatives k h -> has_derivatives k (fun t => f t + h t).
Proof.
  induction k; [easy|]. intros f h (f' & ? & ?) (h' & ? & ?).
  exists (fun t => f' t + h' t). auto using derives_plus.
Qed.

Lemma derivatives_mult k : forall f h,
  has_derivatives k f -> has_derivatives k h -> has_derivatives k (fun t => f t * h t).
Proof.
  induction k; [easy|]. intros f h Hf Hh.
  pose proof (fewer_derivatives _ _ Hf). pose proof (fewer_derivatives _ _ Hh).
  destruct Hf as (f' & ? & ?), Hh as (h' & ? & ?).
  exists (fun t => f' t * h t + f t * h' t). auto using derives_mult, derivatives_plus.
Qed.

Lemma derivatives_comp k : forall f h,
  smooth f -> has_derivatives k h -> has_derivatives k (fun t => f (h t)).
Proof.
  induction k; [easy|]. intros f h (f' & ? & ?)%smooth_step Hh.
  pose proof (fewer_derivatives _ _ Hh). destruct Hh as (h' & ? & ?).
  exists (fun t => f' (h t) * h' t). auto using derives_comp, derivatives_mult.
Qed.

Lemma smooth_ext f h : (forall t, f t = h t) -> smooth f -> smooth h.
Proof. now intros <-%functional_extensionality. Qed.

Lemma smooth_const c : smooth (fun _ => c).
Proof. apply smooth_iff. auto using derivatives_const. Qed.

Lemma smooth_id : smooth (fun t => t).
Proof.
  apply smooth_iff. intros [|k]; [easy|].
  exists (fun _ => 1). auto using derives_id, derivatives_const.
Qed.

Lemma smooth_exp : smooth exp.
Proof. exists (fun _ => exp). auto using derivable_pt_lim_exp. Qed.

Lemma smooth_plus f h : smooth f -> smooth h -> smooth (fun t => f t + h t).
Proof. rewrite !smooth_iff. auto using derivatives_plus. Qed.

Lemma smooth_mult f h : smooth f -> smooth h -> smooth (fun t => f t * h t).
Proof. rewrite !smooth_iff. auto using derivatives_mult. Qed.

Lemma smooth_comp f h : smooth f -> smooth h -> smooth (fun t => f (h t)).
Proof. intros Hf. rewrite !smooth_iff. auto using derivatives_comp. Qed.

Lemma smooth_minus f h : smooth f -> smooth h -> smooth (fun t => f t - h t).
Proof.
  intros. apply (smooth_ext (fun t => f t + -1 * h t)); [intros; ring|].
  auto using smooth_plus, smooth_mult, smooth_const.
Qed.

Lemma smooth_pow k : smooth (fun t => t ^ k).
Proof. induction k; simpl; auto using smooth_const, smooth_mult, smooth_id. Qed.

Lemma smooth_sum m (f : nat -> R -> R) :
  (forall i, (i < m)%nat -> smooth (f i)) -> smooth (fun t => sum m (fun i => f i t)).
Proof.
  induction m; intros H; simpl; [apply smooth_const|]. apply smooth_plus; [auto | apply H; lia].
Qed.

(* Proves that a sum, product or exponential of smooth functions is smooth, as far as it can. *)
Ltac smoothness := unfold Rdiv; repeat first
  [ assumption | apply smooth_const | apply smooth_id | apply smooth_pow | apply smooth_minus
  | apply smooth_plus | apply smooth_mult | apply (smooth_comp exp); [apply smooth_exp|] ].
