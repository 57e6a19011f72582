(* A smooth field is complete unless a solution leaves every bounded set in a finite time. *)
From Ands Require Export Solutions.
From Ands Require Import Picard Cutoff.

(* A field that is 0 outside a ball is bounded and Lipschitz: its value at a point is that at the
   nearest point of a box. So Picard's iteration applies. *)
Lemma vanishing_complete {m} (Z : Field m) A : 0 <= A ->
  (forall x i, A <= norm x -> (i < m)%nat -> (Z x).[i] = 0) -> complete Z.
Proof.
  intros HA Zero p. set (clamp t := when (A < t) A (when (t < - A) (- A) t)).
  set (nearest x := column_of m (fun i => clamp (x i))).
  assert (Box : forall x, in_box A (nearest x)).
  { intros x i Hi. unfold nearest, clamp. rewrite column_at by easy. cases; by_signs. }
  assert (Same : forall x i, (i < m)%nat -> (Z (column_of m x)).[i] = (Z (nearest x)).[i]).
  { intros x i Hi.
    destruct (classic (exists j, (j < m)%nat /\ A < Rabs (x j))) as [(j & Hj & ?)|No].
    - rewrite !Zero; auto; (eapply Rle_trans; [|apply (entry_le_norm _ j Hj)]);
        unfold nearest, clamp; rewrite column_at by easy; cases; by_signs.
    - do 2 f_equal. apply column_eq. intros j Hj. unfold nearest, clamp. rewrite !column_at by easy.
      assert (~ A < Rabs (x j)) by eauto. cases; by_signs. }
  destruct (common_bound m (fun i K => 1 <= K /\ (forall x, in_box A x -> Rabs (Z x).[i] <= K) /\
    forall x y c, in_box A x -> in_box A y -> 0 <= c -> distance x y <= INR m * c ->
      Rabs ((Z x).[i] - (Z y).[i]) <= K * c)) as (K & ? & HK).
  { intros i Hi. destruct (map_lipschitz Z A (field_smooth _ Z)) as (L & ? & HL).
    destruct (continuous_bounded (fun x => (Z x).[i]) A) as [B HB];
      [apply (field_smooth _ Z i O O)|].
    exists (1 + Rabs B + L * INR m). intros K HK.
    pose proof (pos_INR m). pose proof (Rabs_pos B). pose proof (Rle_abs B).
    split; [nra|]. split; [intros x Hx%HB; nra|]. intros x y c Hx Hy ? ?.
    generalize (entry_le_distance (Z x) (Z y) i Hi) (HL x y Hx Hy). nra. }
  destruct (picard_lindelof m (fun x i => (Z (column_of m x)).[i]) (K + 1) (fun i => p.[i]))
    as [w Hw].
  - lra.
  - intros x i Hi. rewrite Same by easy. apply Rle_trans with K; [now apply HK | lra].
  - intros x y c i Hi Near. rewrite !Same by easy.
    assert (0 <= c) by (generalize (Near i Hi); by_signs).
    apply Rle_trans with (K * c); [|lra]. apply HK; auto. apply distance_le; [easy|].
    intros j Hj. unfold nearest, clamp. rewrite !column_at by easy.
    generalize (Near j Hj). cases; by_signs.
  - destruct (solution_curve Z (fun t => column_of m (w t))) as (u & ? & E).
    + intros i t Hi.
      apply (derives_ext (fun s => w s i)); [intros; now rewrite column_at | now apply Hw].
    + exists u. split; [easy|]. rewrite E. apply column_eq. intros.
      rewrite column_at; now try apply Hw.
Qed.

(* On any ball, a smooth field agrees with a complete one. *)
Lemma complete_on_ball {m} (Z : Field m) A : 0 <= A ->
  exists Y : Field m, complete Y /\ forall x, norm x <= A -> Y x = Z x.
Proof.
  intros HA. destruct cutoff as (c & Hc & One & Zero).
  assert (Smooth : smooth_map (fun x => mscale (c (squares x - A * A)) (Z x))).
  { smooth_entries. apply (function_comp c); [easy|]. apply function_plus; [|apply function_const].
    apply function_sum. intros. apply function_mult; apply function_any_entry. }
  exists {| field_smooth := Smooth |}. split.
  - apply (vanishing_complete _ (A + 1)); [lra|]. intros x i Far Hi. simpl. entries.
    rewrite Zero; [ring|]. rewrite <- norm_squared. nra.
  - intros x Near. apply column_eq. intros. simpl. entries. rewrite One; [ring|].
    rewrite <- norm_squared. generalize (norm_nonnegative x). nra.
Qed.

(* If solutions from p cannot leave a box before time T, then one exists until then. *)
Lemma solution_until {m} (Z : Field m) p T B :
  (forall (u : Curve m) s, u 0 = p -> Rabs s <= T -> solves_until u Z s -> in_box B (u s)) ->
  exists u : Curve m, u 0 = p /\ forall t, Rabs t <= T -> solves_until u Z t.
Proof.
  intros Box. set (A := norm p + INR m * Rabs B + 1). pose proof (norm_nonnegative p).
  assert (0 <= INR m * Rabs B) by (apply Rmult_le_pos; [apply pos_INR | apply Rabs_pos]).
  destruct (complete_on_ball Z A) as (Y & Complete & Same); [unfold A; lra|].
  destruct (Complete p) as (u & Hu & Start). exists u. split; [easy|].
  intros t Ht c Hc. rewrite Hu. apply Same, Rnot_lt_le. intros Far.
  destruct (first_time_amid (fun s => norm (u s)) A c) as (s & Hs & Edge & Before);
    [apply norm_unbroken, curve_smooth | rewrite Start; unfold A; lra | lra |].
  enough (norm (u s) <= INR m * Rabs B) by (unfold A in Edge; lra).
  apply norm_in_box; [apply Rabs_pos|]. apply (box_wider _ B); [|apply Rle_abs].
  apply Box; [easy | clear - Ht Hc Hs; by_signs |]. intros s' Hs'. rewrite Hu. apply Same.
  destruct (Req_dec s' s) as [->|]; [lra | left; auto].
Qed.

(* By uniqueness, the solutions on longer and longer intervals fit together. *)
Theorem bounded_complete {m} (Z : Field m) :
  (forall p T, exists B, forall (u : Curve m) s,
    u 0 = p -> Rabs s <= T -> solves_until u Z s -> in_box B (u s)) -> complete Z.
Proof.
  intros H p.
  assert (Local : forall T, exists u : Curve m, u 0 = p /\ forall t,
    Rabs t <= T -> solves_until u Z t).
  { intros T. destruct (H p T) as [B HB]. now apply (solution_until Z p T B). }
  destruct (solution_curve Z (reached Z p)) as (u & ? & E).
  - intros i t Hi. destruct (Local (Rabs t + 1)) as (u & <- & Hu).
    apply (derives_near (fun s => (u s).[i]) _ _ _ 1); [lra| |].
    + intros s Hs. rewrite reached_is; [easy|]. apply Hu. by_signs.
    + assert (Ht : solves_until u Z t) by (apply Hu; lra).
      rewrite reached_is, <- Ht by (easy || by_signs). now apply curve_derives.
  - exists u. split; [easy|]. rewrite E. destruct (Local 0) as (v & <- & Hv).
    apply reached_is, Hv. by_signs.
Qed.
