(* The functions of one variable that Lemma 2.1 and the errata are argued with. *)
From Ands Require Export SmoothMaps.

Lemma tanh_derives t : derives tanh t (1 - tanh t * tanh t).
Proof.
  assert (0 < cosh t) by (unfold cosh; generalize (exp_pos t) (exp_pos (- t)); lra).
  eapply derives_as.
  - apply (derivable_pt_lim_div sinh cosh);
      [apply derivable_pt_lim_sinh | apply derivable_pt_lim_cosh | lra].
  - unfold tanh, Rsqr. field. lra.
Qed.

Program Definition tanh_curve : ScalarCurve := {| at_ScalarCurve := tanh |}.
Next Obligation.
  apply smooth_iff. induction k; [easy|]. eexists. split; [apply tanh_derives|].
  apply (derivatives_comp k (fun y => 1 - y * y)); [smoothness | easy].
Qed.

Program Definition fence (B eps c : R) : ScalarCurve :=
  {| at_ScalarCurve t := B * (exp (c * t) - 1) + eps * exp (2 * c * t) |}.
Next Obligation. smoothness. Qed.

Lemma product_is_sum {m} (x y : Mat m 1) :
  number (mmul (transpose x) y) = sum m (fun i => x.[i] * y.[i]).
Proof. entries. apply sum_ext. intros. now entries. Qed.

Program Definition excess {m} (xi xi1 : Curve m) (chi : ScalarCurve) : ScalarCurve :=
  {| at_ScalarCurve t :=
       number (mmul (transpose (msub (xi1 t) (xi t))) (msub (xi1 t) (xi t))) - chi t * chi t |}.
Next Obligation.
  pose proof (scalar_smooth chi). apply smooth_minus; [|smoothness].
  eapply smooth_ext; [|apply (squares_smooth _ (path_difference xi1 xi))].
  intros. now rewrite product_is_sum.
Qed.

Program Definition one_unit {setting : Setting} (c B : R) : ScalarCurve :=
  {| at_ScalarCurve t := - t / tau + c * tanh_curve t + B |}.
Next Obligation.
  pose proof (scalar_smooth tanh_curve). smoothness.
  apply (smooth_ext (fun t => 0 - t)); [intros; ring | smoothness].
Qed.

Definition tamed (t : R) : R := (t * t - 1) * (t * t - 4) / (1 + t * t * t * t).

Program Definition shortfall (chi : ScalarCurve) : ScalarCurve :=
  {| at_ScalarCurve t := 5 - 2 * (1 - t) * chi t |}.
Next Obligation. pose proof (scalar_smooth chi). smoothness. Qed.
