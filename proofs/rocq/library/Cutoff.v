(* A smooth function that is 1 up to 0, and 0 from 1 on. *)
Set Warnings "-ambiguous-paths".
From Coquelicot Require Import Coquelicot.
From Ands Require Import Calculus.

(* exp(-1/t) / t^k for t > 0, and 0 elsewhere. *)
Definition flat (k : nat) (t : R) : R := when (0 < t) ((/ t) ^ k * exp (- / t)) 0.

Lemma power_below_exp k : exists C, 0 < C /\ forall y, 0 < y -> y ^ k <= C * exp y.
Proof.
  induction k as [|k (C & ? & H0)].
  - exists 1. split; [lra|]. intros y ?. generalize (exp_ineq1_le y). simpl. lra.
  - exists (2 ^ S k * C). pose proof (pow_lt 2 (S k) Rlt_0_2). split; [nra|]. intros y ?.
    replace (exp y) with (exp (y / 2) * exp (y / 2)) by (rewrite <- exp_plus; f_equal; lra).
    replace y with (2 * (y / 2)) at 1 by lra. rewrite Rpow_mult_distr, Rmult_assoc.
    apply Rmult_le_compat_l; [lra|]. assert (Hy : 0 < y / 2) by lra.
    generalize (H0 _ Hy) (exp_ineq1_le (y / 2)) (pow_lt _ k Hy). simpl. nra.
Qed.

Lemma flat_bounded k : exists C, 0 < C /\ forall t, 0 <= flat k t <= C.
Proof.
  destruct (power_below_exp k) as (C & ? & Below). exists C. split; [easy|]. intros t.
  unfold flat. cases; [|lra]. assert (Ht : 0 < / t) by now apply Rinv_0_lt_compat. split.
  - generalize (pow_lt _ k Ht) (exp_pos (- / t)). nra.
  - rewrite exp_Ropp. apply Rle_div_l; [apply exp_pos | auto].
Qed.

Lemma flat_derives k t : derives (flat k) t (- INR k * flat (S k) t + flat (S (S k)) t).
Proof.
  unfold flat at 2 3. destruct (Rtotal_order t 0) as [Ht|[->|Ht]].
  - rewrite !when_false by lra. apply (derives_near (fun _ => 0) _ _ _ (- t)); [lra| |].
    + intros s Hs. unfold flat. rewrite when_false; by_signs.
    + eapply derives_as; [apply derives_const | ring].
  - rewrite !when_false by lra. destruct (flat_bounded (S (S k))) as (C & HC & Bound).
    intros eps He. exists (mkposreal _ (Rdiv_lt_0_compat _ _ He HC)). simpl. intros h Hh Small.
    apply Rlt_div_r in Small; [|easy].
    replace (_ - (_ + 0)) with (h * flat (S (S k)) h)
      by (rewrite Rplus_0_l; unfold flat; cases; try lra; simpl; now field).
    eapply Rle_lt_trans; [|apply Small]. apply abs_mult_le; [lra|].
    rewrite Rabs_pos_eq; apply Bound.
  - rewrite !when_true by easy.
    apply (derives_near (fun s => (/ s) ^ k * exp (- / s)) _ _ _ t); [easy| |].
    + intros s Hs. unfold flat. rewrite when_true; by_signs.
    + apply is_derive_Reals. auto_derive; [repeat split; lra|].
      destruct k; cbn [Nat.pred pow]; [simpl|]; field; lra.
Qed.

Lemma flat_smooth k : smooth (flat k).
Proof.
  apply smooth_iff. intros j. revert k. induction j; [easy|]. intros k.
  eexists. split; [apply flat_derives|].
  apply derivatives_plus; [apply derivatives_mult; [apply derivatives_const|]|]; apply IHj.
Qed.

Theorem cutoff : exists c, smooth c /\ (forall t, t <= 0 -> c t = 1) /\ forall t, 1 <= t -> c t = 0.
Proof.
  set (top := exp (- 1)). assert (Top : 0 < top) by apply exp_pos.
  exists (fun t => flat 0 (top - flat 0 t) / flat 0 top). repeat split.
  - smoothness. apply (smooth_comp (flat 0)); smoothness; apply flat_smooth.
  - intros t Ht. unfold flat at 2. rewrite when_false, Rminus_0_r by lra.
    unfold flat. rewrite when_true by easy. simpl. field. apply Rgt_not_eq, exp_pos.
  - intros t Ht. unfold flat at 1. rewrite when_false; [lra|].
    unfold flat. rewrite when_true by lra. enough (top <= exp (- / t)) by (simpl; lra).
    apply exp_le. generalize (Rinv_le_contravar 1 t). lra.
Qed.
