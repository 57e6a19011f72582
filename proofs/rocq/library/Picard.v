(* Picard's iteration: a bounded Lipschitz field has a solution for all time, from each point. *)
Set Warnings "-ambiguous-paths".
From Coquelicot Require Import Coquelicot.
From Ands Require Import Calculus.

(* Integration halves a bound of the form K c exp(2K|t|), and divides it by K. *)
Lemma halving f f' K c t : f 0 = 0 -> 0 <= c -> (forall s, derives f s (f' s)) ->
  (forall s, Rabs (f' s) <= K * (c * exp (2 * K * Rabs s))) ->
  Rabs (f t) <= c / 2 * exp (2 * K * Rabs t).
Proof.
  intros Start Hc Hf Bound.
  assert (exists w, (w = 1 \/ w = -1) /\ forall s, amid 0 t s -> Rabs s = w * s) as (w & Hw & Abs).
  { destruct (Rle_lt_dec 0 t); [exists 1 | exists (-1)]; split; intros; by_signs. }
  assert (Ht : Rabs t = w * t) by (apply Abs; by_signs).
  enough (H : forall z, z = 1 \/ z = -1 -> z * f t <= c / 2 * exp (2 * K * Rabs t)).
  { apply Rabs_le. generalize (H 1) (H (-1)). lra. }
  intros z Hz. destruct (mean_value_amid (fun s => z * f s - c / 2 * exp (2 * K * w * s))
    (fun s => z * f' s - c / 2 * (exp (2 * K * w * s) * (2 * K * w))) 0 t) as (s & Hs & E).
  { intros. apply derives_minus; apply derives_scale; auto using derives_exp. }
  rewrite Start, !Rmult_0_r, exp_0 in E. pose proof (proj1 (Rabs_le_between _ _) (Bound s)) as Hb.
  pose proof (Rabs_pos t). rewrite (Abs s Hs) in Hb. rewrite Ht, <- (Rmult_assoc (2 * K)) in *.
  destruct Hw as [-> | ->], Hz as [-> | ->]; nra.
Qed.

Section Picard.
Variables (m : nat) (G : (nat -> R) -> nat -> R) (K : R) (p : nat -> R).
Hypothesis K_large : 1 <= K.
Hypothesis G_bounded : forall x i, (i < m)%nat -> Rabs (G x i) <= K.
Hypothesis G_lipschitz : forall x y c i, (i < m)%nat ->
  (forall j, (j < m)%nat -> Rabs (x j - y j) <= c) -> Rabs (G x i - G y i) <= K * c.

Fixpoint iterate (k : nat) (t : R) (i : nat) : R :=
  match k with O => p i | S j => p i + RInt (fun s => G (iterate j s) i) 0 t end.

Lemma iterate_start k i : iterate k 0 i = p i.
Proof. destruct k; simpl; [easy|]. rewrite RInt_point. apply Rplus_0_r. Qed.

Let slow k := forall s t i, (i < m)%nat -> Rabs (iterate k s i - iterate k t i) <= K * Rabs (s - t).

Lemma next_derives k i t :
  slow k -> (i < m)%nat -> derives (fun s => iterate (S k) s i) t (G (iterate k t) i).
Proof.
  intros Slow Hi. assert (C : forall s, continuous (fun s => G (iterate k s) i) s).
  { intros s. apply continuity_pt_filterlim, unbroken_iff. intros c eps He.
    exists (eps / (K * K)). split; [apply Rdiv_lt_0_compat; nra|]. intros c' Near.
    apply Rlt_div_r in Near; [|nra].
    eapply Rle_lt_trans; [apply G_lipschitz; [easy | intros; now apply Slow] | lra]. }
  eapply derives_as; [apply derives_plus; [apply derives_const|] | apply Rplus_0_l].
  apply is_derive_Reals, (is_derive_RInt (fun s => G (iterate k s) i) _ 0); [|apply C].
  apply filter_forall. intros s. apply (RInt_correct (V := R_CompleteNormedModule)).
  apply (ex_RInt_continuous (V := R_CompleteNormedModule)). auto.
Qed.

Lemma iterate_slow k : slow k.
Proof.
  induction k; intros s t i Hi.
  - simpl. rewrite Rminus_diag_eq, Rabs_R0 by easy. generalize (Rabs_pos (s - t)). nra.
  - apply (bounded_slope (fun s => iterate (S k) s i) (fun s => G (iterate k s) i));
      auto using next_derives.
Qed.

Lemma iterates_close k : forall t i, (i < m)%nat ->
  Rabs (iterate (S k) t i - iterate k t i) <= (/ 2) ^ k * exp (2 * K * Rabs t).
Proof.
  induction k; intros t i Hi.
  - generalize (iterate_slow 1 t 0 i Hi) (exp_ineq1_le (2 * K * Rabs t)) (Rabs_pos t).
    rewrite iterate_start, Rminus_0_r. simpl. nra.
  - replace ((/ 2) ^ S k) with ((/ 2) ^ k / 2) by (simpl; lra).
    apply (halving (fun t => iterate (S (S k)) t i - iterate (S k) t i)
      (fun t => G (iterate (S k) t) i - G (iterate k t) i)).
    + rewrite !iterate_start. ring.
    + apply pow_le. lra.
    + intros. apply derives_minus; apply next_derives; auto using iterate_slow.
    + intros. apply G_lipschitz; auto.
Qed.

Definition limit t i : R := Lim_seq (fun k => iterate k t i).

Lemma iterates_converge t i : (i < m)%nat -> is_lim_seq (fun k => iterate k t i) (limit t i).
Proof.
  intros Hi. apply Lim_seq_correct'.
  assert (ex_series (fun k => iterate (S k) t i - iterate k t i)) as [l Hl].
  { apply (ex_series_le (V := R_CompleteNormedModule) _ _ (fun k => iterates_close k t i Hi)).
    apply ex_series_scal_r, ex_series_geom. by_signs. }
  exists (p i + l). apply is_lim_seq_incr_1.
  eapply is_lim_seq_ext; [|apply (is_lim_seq_plus' _ _ _ _ (is_lim_seq_const (p i)) Hl)].
  intros k. cbv beta. rewrite sum_n_Reals. induction k; [simpl; ring|]. rewrite tech5. lra.
Qed.

Lemma field_converges t i : (i < m)%nat -> is_lim_seq (fun k => G (iterate k t) i) (G (limit t) i).
Proof.
  intros Hi. apply is_lim_seq_spec. intros [eps He]. simpl.
  assert (Hc : 0 < eps / (2 * K)) by (apply Rdiv_lt_0_compat; lra).
  assert (All : forall l, (l <= m)%nat -> Hierarchy.eventually (fun k =>
    forall j, (j < l)%nat -> Rabs (iterate k t j - limit t j) <= eps / (2 * K))).
  { induction l; intros Hl; [exists O; lia|]. destruct IHl as [N HN]; [lia|].
    destruct (proj2 (is_lim_seq_spec _ _) (iterates_converge t l Hl) (mkposreal _ Hc)) as [N' HN'].
    exists (N + N')%nat. intros k ? j ?.
    destruct (Nat.eq_dec j l) as [->|]; [left; apply HN' | apply HN]; lia. }
  destruct (All m (le_n _)) as [N HN]. exists N. intros k Hk.
  eapply Rle_lt_trans; [apply G_lipschitz; [easy | now apply HN]|].
  replace (K * _) with (eps / 2) by (field; lra). lra.
Qed.

(* Each iterate leaves its tangent by at most K² h², and hence so does their limit. *)
Lemma limit_tangent t h i : (i < m)%nat ->
  Rabs (limit (t + h) i - limit t i - G (limit t) i * h) <= K * (K * Rabs h) * Rabs h.
Proof.
  intros Hi. set (B := K * (K * Rabs h) * Rabs h).
  apply (is_lim_seq_le
    (fun k => Rabs (iterate (S k) (t + h) i - iterate (S k) t i - G (iterate k t) i * h))
    (fun _ => B) (Rabs _) B); [| |apply is_lim_seq_const].
  - intros k. destruct (mean_value_amid (fun s => iterate (S k) s i) (fun s => G (iterate k s) i)
      t (t + h)) as (s & Hs & ->); [auto using next_derives, iterate_slow|].
    replace (_ - _) with ((G (iterate k s) i - G (iterate k t) i) * h) by ring.
    apply abs_mult_le; [|lra]. apply G_lipschitz; [easy|]. intros j Hj.
    eapply Rle_trans; [now apply iterate_slow|]. apply Rmult_le_compat_l; by_signs.
  - apply (is_lim_seq_abs _ (_ - _)). repeat apply is_lim_seq_minus'.
    1,2: now apply (is_lim_seq_incr_1 (fun k => iterate k _ i)), iterates_converge.
    apply is_lim_seq_mult'; [now apply field_converges | apply is_lim_seq_const].
Qed.

Theorem picard_lindelof : exists u : R -> nat -> R, forall i, (i < m)%nat ->
  u 0 i = p i /\ forall t, derives (fun s => u s i) t (G (u t) i).
Proof.
  exists limit. intros i Hi. split.
  - unfold limit. now rewrite (Lim_seq_ext _ _ (fun k => iterate_start k i)), Lim_seq_const.
  - intros t eps He. assert (Hd : 0 < eps / (K * K)) by (apply Rdiv_lt_0_compat; nra).
    exists (mkposreal _ Hd). simpl. intros h Hh Small. apply Rlt_div_r in Small; [|nra].
    replace (_ - G _ i) with ((limit (t + h) i - limit t i - G (limit t) i * h) / h) by now field.
    rewrite Rabs_div by easy. pose proof (Rabs_pos_lt h Hh). apply Rlt_div_l; [easy|].
    generalize (limit_tangent t h i Hi). nra.
Qed.

End Picard.
