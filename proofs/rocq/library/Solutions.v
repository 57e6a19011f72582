(* Solutions of a smooth field are unique, and depend continuously on where they start. *)
From Ands Require Export SmoothMaps.

Section Solutions.
Context {m : nat} (Z : Field m).
Implicit Types (u v : Curve m) (p : Mat m 1).

Lemma solves_shorter u s t : solves_until u Z t -> amid 0 t s -> solves_until u Z s.
Proof. intros H Hs c Hc. apply H. by_signs. Qed.

Lemma solves_always u t : solves u Z -> solves_until u Z t.
Proof. now intros H s _. Qed.

(* Gronwall's bound, applied to the squared distance. *)
Lemma drift u v L t : solves_until u Z t -> solves_until v Z t ->
  (forall s, amid 0 t s -> distance (Z (v s)) (Z (u s)) <= L * distance (v s) (u s)) ->
  distance (v t) (u t) <= distance (v 0) (u 0) * exp (L * Rabs t).
Proof.
  intros Hu Hv HL. set (d s := msub (v s) (u s)). set (d' s := msub (Z (v s)) (Z (u s))).
  assert (H : squares (d t) <= squares (d 0) * exp (2 * L * Rabs t)).
  { apply (exponential_bound (fun s => squares (d s))
      (fun s => 2 * sum m (fun i => (d s).[i] * (d' s).[i]))); intros s Hs.
    - rewrite <- sum_scale. apply derives_sum. intros i Hi.
      assert (D : derives (fun s => (d s).[i]) s (d' s).[i]).
      { apply (derives_ext (fun s => (v s).[i] - (u s).[i])); unfold d, d';
          [intros; now rewrite difference_at|].
        rewrite difference_at, <- Hu, <- Hv by easy. apply derives_minus; now apply curve_derives. }
      eapply derives_as; [apply (derives_mult _ _ _ _ _ D D) | cbv beta; ring].
    - rewrite <- norm_squared, Rabs_mult, Rabs_pos_eq by lra.
      generalize (product_le_norms (d s) (d' s)) (HL s Hs) (norm_nonnegative (d s)).
      fold (d s) (d' s). nra. }
  fold (d t) (d 0).
  apply norm_le; [apply Rmult_le_pos; [apply norm_nonnegative | left; apply exp_pos]|].
  replace (2 * L * Rabs t) with (L * Rabs t + L * Rabs t) in H by ring.
  rewrite exp_plus, <- (norm_squared (d 0)) in H. lra.
Qed.

(* A solution that starts near u stays near: until it is 1 away, one Lipschitz constant serves. *)
Lemma stays_near u T : exists C, 0 < C /\ forall v t,
  Rabs t <= T -> solves_until u Z t -> solves_until v Z t -> C * distance (v 0) (u 0) < 1 ->
  distance (v t) (u t) <= C * distance (v 0) (u 0).
Proof.
  destruct (curve_bounded u T) as [B HB].
  destruct (map_lipschitz Z (B + 1) (field_smooth _ Z)) as (L & ? & HL).
  exists (exp (L * T)). split; [apply exp_pos|]. intros v t Ht Hu Hv Start.
  pose proof (norm_nonnegative (msub (v 0) (u 0))).
  assert (Bound : forall s, amid 0 t s -> (forall c, amid 0 s c -> distance (v c) (u c) <= 1) ->
    distance (v s) (u s) <= exp (L * T) * distance (v 0) (u 0)).
  { intros s Hs Near. eapply Rle_trans; [apply (drift u v L); eauto using solves_shorter|].
    - intros c Hc. assert (norm (u c) <= B) by (apply HB; by_signs).
      apply HL; [eapply box_wider; [apply box_of_near, Near, Hc|] | apply box_of_norm]; lra.
    - assert (Rabs s <= T) by by_signs.
      assert (exp (L * Rabs s) <= exp (L * T)) by (apply exp_le; nra).
      nra. }
  apply Bound; [by_signs|]. intros c Hc. apply Rnot_lt_le. intros Far.
  destruct (first_time_amid (fun s => distance (v s) (u s)) 1 c) as (s & Hs & One & Before);
    [apply norm_unbroken, path_difference | | lra |].
  - assert (exp 0 <= exp (L * T)) by (apply exp_le; generalize (Rabs_pos t); nra).
    rewrite exp_0 in *. nra.
  - enough (distance (v s) (u s) <= exp (L * T) * distance (v 0) (u 0)) by lra.
    apply Bound; [by_signs|]. intros s' Hs'. destruct (Req_dec s' s) as [->|]; [lra | left; auto].
Qed.

Lemma unique_until u v t : solves_until u Z t -> solves_until v Z t -> u 0 = v 0 -> u t = v t.
Proof.
  intros Hu Hv E. destruct (stays_near v (Rabs t)) as (C & _ & H). specialize (H u t).
  rewrite E, distance_self, Rmult_0_r in H. apply distance_zero, H; easy || lra.
Qed.

Lemma unique_solution u v : solves u Z -> solves v Z -> u 0 = v 0 -> u = v.
Proof. intros. apply curve_eq. auto using unique_until, solves_always. Qed.

(* Where the solution from p is at time t, if it gets that far. *)
Definition reached p t : Mat m 1 :=
  column_of m (fun i => the (fun c => exists u, solves_until u Z t /\ u 0 = p /\ (u t).[i] = c)).

Lemma reached_is u t : solves_until u Z t -> reached (u 0) t = u t.
Proof.
  intros Hu. apply column_eq. intros i Hi. unfold reached. rewrite column_at by easy.
  apply the_unique; [eauto|]. intros c (v & Hv & E & <-). now rewrite (unique_until v u).
Qed.

(* The flow of a complete field. That of any other field is of no use, and stands still. *)
Program Definition flow p : Curve m := {| at_Curve t := when (complete Z) (reached p t) p |}.
Next Obligation.
  intros i Hi. cases; [|apply smooth_const]. destruct (c p) as (u & Hu & <-).
  apply (smooth_ext (fun t => (u t).[i])); [|now apply curve_smooth].
  intros. rewrite reached_is; auto using solves_always.
Qed.

Lemma flow_solves p : complete Z -> solves (flow p) Z /\ flow p 0 = p.
Proof.
  intros H. destruct (H p) as (u & Hu & <-). replace (flow (u 0)) with u; [easy|].
  apply curve_eq. intros. simpl. rewrite when_true, reached_is; auto using solves_always.
Qed.

Lemma flow_continuous i t :
  (i < m)%nat -> complete Z -> continuous_function (fun p => (flow p t).[i]).
Proof.
  intros Hi Complete p eps He. destruct (stays_near (flow p) (Rabs t)) as (C & HC & Near).
  exists (Rmin (1 / C) (eps / C)). split; [apply Rmin_pos; apply Rdiv_lt_0_compat; lra|].
  intros q [? ?]%Rmin_Rgt_l.
  destruct (flow_solves p Complete) as [Sp Ep], (flow_solves q Complete) as [Sq Eq].
  specialize (Near (flow q) t). rewrite Ep, Eq in Near.
  assert (C * (1 / C) = 1 /\ C * (eps / C) = eps) as [] by (split; field; lra).
  eapply Rle_lt_trans; [now apply entry_le_distance|].
  eapply Rle_lt_trans; [apply Near|]; auto using solves_always; nra.
Qed.

(* A solution has one derivative more than it has, and so is smooth. *)
Lemma solution_curve (w : R -> Mat m 1) :
  (forall i t, (i < m)%nat -> derives (fun s => (w s).[i]) t (Z (w t)).[i]) ->
  exists u, solves u Z /\ u 0 = w 0.
Proof.
  intros H. assert (Smooth : smooth_path w).
  { intros i Hi. apply smooth_iff. intros k. revert i Hi. induction k; [easy|]. intros i Hi.
    exists (fun t => (Z (w t)).[i]). split; [auto|].
    apply (derivatives_along k (fun x => (Z x).[i])); [apply field_smooth | easy]. }
  exists {| at_Curve := w; curve_smooth := Smooth |}. split; [|easy].
  intros t. apply velocity_is. simpl. auto.
Qed.

End Solutions.
