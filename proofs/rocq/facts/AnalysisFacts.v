(* The facts of theory/analysis.py: calculus, compact sets and differential equations. *)
From Ands Require Import Existence.
From Ands Require Fact.

(** * Definitions *)

Theorem solution : Fact.solution.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem visible_solution : Fact.visible_solution.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem partial_solution : Fact.partial_solution.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem completeness : Fact.completeness.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem dynamical_system : Fact.dynamical_system.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem field_of_a_system : Fact.field_of_a_system.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem lipschitz_condition : Fact.lipschitz_condition.
Proof. intros setting r Y K L. split; intros H x y; [intros []|intros]; now apply H. Qed.

Theorem absolute_value : Fact.absolute_value.
Proof. intros setting r t. unfold abs. cases; by_signs. Qed.

(** * Calculus *)

Theorem exponential : Fact.exponential.
Proof. intros setting r. split; [apply exp_0 | apply exp_pos]. Qed.

Theorem exponential_increases : Fact.exponential_increases.
Proof. intros setting r. apply exp_increasing. Qed.

Theorem monomials : Fact.monomials.
Proof.
  intros setting r k t Hk. apply derivative_is. cbn [monomial at_ScalarCurve].
  replace (Z.to_nat (k + 1)) with (S (Z.to_nat k)) by lia. generalize (Z.to_nat k). intros j.
  eapply derives_as.
  - apply (derives_mult (fun t => t ^ S j)); [apply derivable_pt_lim_pow | apply derives_const].
  - rewrite fact_simpl, mult_INR. cbn [pred]. field. auto using INR_fact_neq_0, not_0_INR.
Qed.

Lemma chord (chi : ScalarCurve) s t : s <= t ->
  exists c, s <= c <= t /\ chi t - chi s = scalar_velocity chi c * (t - s).
Proof.
  intros. destruct (mean_value_amid chi (scalar_velocity chi) s t) as (c & ? & ?).
  - auto using scalar_derives.
  - exists c. by_signs.
Qed.

Theorem falling : Fact.falling.
Proof. intros setting r chi s t [L H]. destruct (chord chi s t L) as (c & Hc%H & ?). nra. Qed.

Theorem rising : Fact.rising.
Proof. intros setting r chi s t [L H]. destruct (chord chi s t L) as (c & Hc%H & ?). nra. Qed.

Theorem constant_curve : Fact.constant_curve.
Proof.
  intros setting r zeta H t. apply column_eq. intros i Hi.
  destruct (mean_value_amid (fun s => (zeta s).[i]) (fun s => (velocity zeta s).[i]) 0 t)
    as (s & _ & E); [auto using curve_derives|].
  revert E. rewrite H. entries. lra.
Qed.

Theorem equal_curves : Fact.equal_curves.
Proof. intros setting r. apply curve_eq. Qed.

Theorem equal_visible_curves : Fact.equal_visible_curves.
Proof. intros setting r. apply curve_eq. Qed.

Theorem zero_length : Fact.zero_length.
Proof.
  intros setting r. unfold norm, squares. rewrite sum_zero; [apply sqrt_0|]. intros. entries. ring.
Qed.

Theorem first_time : Fact.first_time.
Proof.
  intros setting r xi xi1 t eps [Start End].
  destruct (first_time_amid (fun s => distance (xi s) (xi1 s)) eps t) as (s & ? & ? & Before);
    [apply norm_unbroken, path_difference | lra.. |].
  exists s. repeat split; auto. intros c Hc. destruct (Req_dec c s) as [->|]; [lra | left; auto].
Qed.

(** * Compact sets *)

Theorem smooth_is_lipschitz : Fact.smooth_is_lipschitz.
Proof.
  intros setting r Y K (_ & B & HB).
  destruct (map_lipschitz Y B (field_smooth _ Y)) as (L & ? & HL).
  exists L. split; [easy|]. intros x y ? ?. apply HL; apply box_of_norm; auto.
Qed.

Lemma ball_compact m B : compact (fun x : Mat m 1 => norm x <= B).
Proof.
  split; [|eauto]. intros x H. apply Rnot_lt_le. intros Far.
  destruct (H (norm x - B)) as (y & ? & ?); [|generalize (norm_triangle x y)]; lra.
Qed.

Theorem compact_tube : Fact.compact_tube.
Proof.
  intros setting r psi K T eps (_ & A & HA).
  destruct (common_bound n (fun i B => forall x t, K x -> - T <= t <= T -> Rabs (psi x t).[i] <= B))
    as (B & ? & HB).
  { intros i Hi.
    destruct (continuous_bounded _ (Rabs A + Rabs T) (proj1 (family_smooth psi i Hi O))) as [B HB].
    exists B. intros B' ? x t Hx%HA Ht. apply Rle_trans with B; [|easy].
    specialize (HB (stack (1 + n) (cell t) x)). cbv beta in HB.
    replace (block 1 0 n 1 _) with x in HB by (apply column_eq; intros; entries; f_equal; lia).
    revert HB. entries. intros HB. apply HB. clear HB. intros [|j] Hj; entries; [by_signs|].
    generalize (entry_le_norm x (S j - 1)%nat ltac:(lia)). by_signs. }
  exists (fun y => norm y <= eps + INR n * B). split; [apply ball_compact|].
  intros x t y Hx [Ht Near]. unfold element. eapply Rle_trans; [apply (norm_triangle y (psi x t))|].
  apply Rplus_le_compat; [easy|]. apply norm_in_box; [lra|]. intros i Hi. now apply HB.
Qed.

(** * Differential equations *)

Theorem uniqueness : Fact.uniqueness.
Proof. intros setting r Z u v (? & ? & ?). now apply (unique_solution Z). Qed.

Theorem visible_uniqueness : Fact.visible_uniqueness.
Proof. intros setting r Y u v (? & ? & ?). now apply (unique_solution Y). Qed.

Theorem continuation : Fact.continuation.
Proof.
  intros setting r Z Incomplete. apply NNPP. intros No. apply Incomplete, bounded_complete.
  intros p T. apply NNPP. intros Unbounded. apply No. exists p, T. intros B.
  apply NNPP. intros Stays. apply Unbounded. exists B. intros u s ? ? ? i Hi.
  apply Rnot_lt_le. intros Far. apply Stays. exists u, s, (Build_Index _ i Hi).
  rewrite column_entry. repeat split; auto; clear Far; by_signs.
Qed.

(* The curve u, started at time t. *)
Program Definition later {m} (u : Curve m) (t : R) : Curve m := {| at_Curve s := u (s + t) |}.
Next Obligation.
  intros i Hi. apply (smooth_comp (fun s => (u s).[i])); [now apply curve_smooth | smoothness].
Qed.

Lemma later_velocity {m} (u : Curve m) t s : velocity (later u t) s = velocity u (s + t).
Proof.
  apply velocity_is. intros i Hi. now apply (derives_shift (fun s => (u s).[i])), curve_derives.
Qed.

(* Both sides say that the curve from psi x t is the curve from x, started at time t. *)
Theorem group_law : Fact.group_law.
Proof.
  intros setting r psi Y [Start Field]. split.
  - intros [_ Law] x t. rewrite <- Field.
    replace (psi (psi x t)) with (later (psi x) t) by (apply curve_eq; intros; now rewrite Law).
    now rewrite later_velocity, Rplus_0_l.
  - intros Solves. split; [easy|]. intros x s t.
    rewrite (unique_solution Y (psi (psi x t)) (later (psi x) t)); auto.
    + intros c. rewrite later_velocity. apply Solves.
    + simpl. now rewrite Start, Rplus_0_l.
Qed.
