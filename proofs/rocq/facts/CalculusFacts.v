(* The facts of theory/calculus.py: functions of one variable, and lengths. *)
From Ands Require Import Comparisons.
From Ands Require Fact Sussmann.

Theorem mean_value : Fact.mean_value.
Proof.
  intros setting r chi s t L.
  destruct (MVT_cor2 chi (scalar_velocity chi) s t L) as (c & ? & ?); [auto using scalar_derives|].
  exists c. lra.
Qed.

(* Were chi falling at its first zero, it would be positive just before. *)
Theorem first_zero : Fact.first_zero.
Proof.
  intros setting r chi t [Start End].
  destruct (first_time_amid chi 0 t) as (s & Hs & Zero & Before);
    [apply smooth_unbroken, scalar_smooth | lra.. |].
  exists s. repeat split; auto. apply Rnot_lt_ge. intros Falling.
  set (v := scalar_velocity chi s) in *. assert (s <> 0) by (intros ->; lra).
  assert (Sign : s * v < 0) by (destruct Hs, (Rlt_le_dec v 0); nra).
  destruct (scalar_derives chi s (Rabs v)) as [[d Hd] Near]; [apply Rabs_pos_lt; nra|].
  pose proof (Rabs_pos s). set (part := d / (Rabs s + d + 1)).
  assert (part * (Rabs s + d + 1) = d) by (unfold part; field; lra). assert (0 < part < 1) by nra.
  set (h := - part * s). assert (Hh : h <> 0) by (unfold h; nra).
  assert (Below : chi (s + h) < 0).
  { apply Before; [|lra]. unfold amid, h. destruct (Rle_lt_dec 0 s); nra. }
  assert (Slope : Rabs ((chi (s + h) - chi s) / h - v) < Rabs v).
  { apply Near; [easy|]. unfold h. simpl. rewrite Rabs_mult, Rabs_Ropp, Rabs_pos_eq; nra. }
  set (q := (chi (s + h) - chi s) / h) in *.
  assert (q * h < 0) by (replace (q * h) with (chi (s + h) - chi s) by (unfold q; now field); lra).
  assert (0 < q * s) by (unfold h in *; nra).
  assert (0 < q /\ 0 < v \/ q < 0 /\ v < 0) as [|] by (clear - Slope; by_signs); nra.
Qed.

Theorem squared_norm : Fact.squared_norm.
Proof.
  intros setting r x. rewrite product_is_sum.
  split; [apply Rle_ge, norm_nonnegative | apply norm_squared].
Qed.

Theorem cauchy_schwarz : Fact.cauchy_schwarz.
Proof. intros setting r x y. rewrite product_is_sum. apply product_le_norms. Qed.

Theorem tanh_range : Fact.tanh_range.
Proof. intros setting r t. generalize (Sussmann.tanh_between t). lra. Qed.

Theorem tanh_slope : Fact.tanh_slope.
Proof. intros setting r t. apply derivative_is, tanh_derives. Qed.

Theorem tanh_as_curve : Fact.tanh_as_curve.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem one_coordinate : Fact.one_coordinate.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem gronwall_fence : Fact.gronwall_fence.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem squared_excess : Fact.squared_excess.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem tanh_and_line : Fact.tanh_and_line.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem quartic_quotient : Fact.quartic_quotient.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem falling_short : Fact.falling_short.
Proof. intros setting r; intros; reflexivity. Qed.
