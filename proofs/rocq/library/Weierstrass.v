(* Weierstrass' theorem for smooth functions of m variables: on a box, polynomials come as close
   as we like. Bernstein's averaging makes the function a polynomial in one variable at a time. *)
From Coq Require Import List.
From Ands Require Export Partials.

Section Weierstrass.
Context {m : nat}.
Implicit Types (q : Mat m 1 -> R) (x y : Mat m 1).

(* The product of the entries of x at the listed places. *)
Fixpoint product (places : list nat) x : R :=
  match places with nil => 1 | i :: rest => x.[i] * product rest x end.

Inductive polynomial : (Mat m 1 -> R) -> Prop :=
| polynomial_term c places q :
    Forall (fun i => (i < m)%nat) places -> (forall x, q x = c * product places x) -> polynomial q
| polynomial_sum q1 q2 q :
    polynomial q1 -> polynomial q2 -> (forall x, q x = q1 x + q2 x) -> polynomial q.

Lemma polynomial_times_line a b i q :
  (i < m)%nat -> polynomial q -> polynomial (fun x => (a * x.[i] + b) * q x).
Proof.
  intros Hi. induction 1 as [c l q ? E | q1 q2 q _ IH1 _ IH2 E].
  - apply (polynomial_sum (fun x => a * c * product (i :: l) x) (fun x => b * c * product l x)).
    + now apply (polynomial_term (a * c) (i :: l)); [constructor|].
    + now apply (polynomial_term (b * c) l).
    + intros. rewrite E. simpl. ring.
  - apply (polynomial_sum _ _ _ IH1 IH2). intros. rewrite E. ring.
Qed.

Variable A : R.
Hypothesis A_positive : 0 < A.

(* Entry k of x, on a scale on which the box runs from 0 to 1. *)
Let share k x := / (2 * A) * x.[k] + / 2.

(* Suppose that for each s in [0, 1] some polynomial is good where the share is near s. A walk that
   takes N steps, each of 1/N with that share as its chance, ends near the share. The average over
   its ends is a polynomial that is good everywhere. *)
Lemma bernstein k f eps C N : (k < m)%nat -> 0 <= C -> (0 < N)%nat ->
  (forall s, 0 <= s <= 1 -> exists q, polynomial q /\
    forall x, in_box A x -> Rabs (q x - f x) <= eps + C * (s - share k x) ^ 2) ->
  exists q, polynomial q /\ forall x, in_box A x -> Rabs (q x - f x) <= eps + C / INR N.
Proof.
  intros Hk HC HN%lt_0_INR Ends. set (h := / INR N).
  assert (0 < h) by now apply Rinv_0_lt_compat.
  assert (One : INR N * h = 1) by (unfold h; field; lra).
  assert (Walk : forall j s, 0 <= s -> s + INR j * h <= 1 -> exists q, polynomial q /\
    forall x, in_box A x -> Rabs (q x - f x) <=
      eps + C * ((s + INR j * h * share k x - share k x) ^ 2 + INR j * h * h)).
  { induction j; intros s Low High.
    { destruct (Ends s) as (q & ? & Good); [simpl in High; lra|].
      exists q. split; [easy|]. intros x Hx%Good. simpl in *. lra. }
    rewrite S_INR in *.
    destruct (IHj s) as (q0 & ? & Stay), (IHj (s + h)) as (q1 & ? & Step); try lra.
    exists (fun x => share k x * q1 x + (1 - share k x) * q0 x). split.
    - eapply polynomial_sum; [apply (polynomial_times_line (/ (2 * A)) (/ 2) k q1) |
        apply (polynomial_times_line (- / (2 * A)) (/ 2) k q0) |]; auto.
      intros. unfold share. lra.
    - intros x Hx. specialize (Stay x Hx). specialize (Step x Hx). set (p := share k x) in *.
      assert (0 <= p <= 1).
      { assert (x.[k] = A * (2 * p - 1)) by (unfold p, share; field; lra).
        assert (- A <= x.[k] <= A) by (generalize (Hx k Hk); clear; by_signs). nra. }
      replace (_ - f x) with (p * (q1 x - f x) + (1 - p) * (q0 x - f x)) by ring.
      eapply Rle_trans; [apply Rabs_triang|].
      eapply Rle_trans; [apply Rplus_le_compat; apply abs_mult_le; [|apply Step| |apply Stay];
        right; apply Rabs_pos_eq; lra|].
      assert (0 <= C * (h * h * (1 - p * (1 - p)))) by (repeat apply Rmult_le_pos; nra). lra. }
  destruct (Walk N 0) as (q & ? & Good); [lra..|]. exists q. split; [easy|].
  intros x Hx%Good. rewrite One in Hx. unfold Rdiv. fold h. lra.
Qed.

Theorem weierstrass f eps : smooth_function f -> 0 < eps ->
  exists q, polynomial q /\ forall x, in_box A x -> Rabs (q x - f x) <= eps.
Proof.
  intros Hf. destruct (function_lipschitz f A Hf) as [L HL].
  assert (Box : forall k x y, in_box A x -> in_box A y -> in_box A (mixed k y x)).
  { intros k x y ? ? i Hi. unfold mixed. rewrite column_at by easy. cases; auto. }
  (* The first k entries vary, and the others are held at those of y. *)
  enough (Held : forall k y e, (k <= m)%nat -> in_box A y -> 0 < e -> exists q, polynomial q /\
    forall x, in_box A x -> Rabs (q x - f (mixed k y x)) <= e).
  { intros He. destruct (Held m (mzero m 1) eps) as (q & ? & Good); auto.
    { intros i Hi. entries. by_signs. }
    exists q. split; [easy|]. intros x Hx%Good. replace (mixed m _ x) with x in Hx; [easy|].
    apply column_eq. intros. unfold mixed. now rewrite column_at, when_true. }
  clear eps. induction k; intros y e Hk Hy He.
  { exists (fun _ => f y).
    split; [apply (polynomial_term (f y) nil); [easy | intros; simpl; ring]|].
    intros x _. replace (mixed 0 y x) with y; [by_signs|].
    apply column_eq. intros. unfold mixed. rewrite column_at by easy. now entries. }
  set (M := Rabs L * INR m * (2 * A)). set (C := M * M / (e / 3)).
  assert (HC : C * (e / 3) = M * M) by (unfold C; field; lra). assert (0 <= C) by nra.
  destruct (archimed_cor1 (e / 3 / (C + 1))) as (N & HN & ?); [apply Rdiv_lt_0_compat; lra|].
  destruct (bernstein k (fun x => f (mixed (S k) y x)) (2 * e / 3) C N) as (q & ? & Good);
    try (easy || lia).
  - intros s Hs. set (y' := replaced y k (A * (2 * s - 1))).
    assert (Hy' : in_box A y').
    { intros i Hi. unfold y', replaced. rewrite column_at by easy.
      cases; [apply Rabs_le; nra | auto]. }
    destruct (IHk y' (e / 3)) as (q & ? & Good); [lia | easy | lra |].
    exists q. split; [easy|]. intros x Hx. set (d := Rabs (s - share k x)).
    assert (Moved : distance (mixed k y' x) (mixed (S k) y x) <= INR m * (2 * A * d)).
    { assert (0 <= 2 * A * d) by (apply Rmult_le_pos; [lra | apply Rabs_pos]).
      apply distance_le; [easy|]. intros i Hi. unfold mixed, y', replaced.
      rewrite !column_at by easy.
      cases; try lia; try (rewrite Rminus_diag_eq, Rabs_R0; easy). subst i.
      replace (_ - _) with (2 * A * (s - share k x)) by (unfold share; field; lra).
      apply abs_mult_le; [rewrite Rabs_pos_eq|]; unfold d; lra. }
    assert (Change : Rabs (f (mixed k y' x) - f (mixed (S k) y x)) <= M * d).
    { eapply Rle_trans; [apply HL; auto|]. unfold M.
      generalize (norm_nonnegative (msub (mixed k y' x) (mixed (S k) y x))) (Rle_abs L)
        (Rabs_pos L).
      nra. }
    rewrite <- pow2_abs. fold d. assert (Square : M * d <= e / 3 + C * d ^ 2).
    { apply (Rmult_le_reg_r (e / 3)); [lra|]. rewrite Rmult_plus_distr_r.
      replace (C * d ^ 2 * (e / 3)) with (C * (e / 3) * d ^ 2) by ring. rewrite HC.
      generalize (pow2_ge_0 (M * d - e / 6)) (pow2_ge_0 e). lra. }
    generalize (Good x Hx). clear - Change Square. by_signs.
  - exists q. split; [easy|]. intros x Hx%Good.
    assert (e / 3 / (C + 1) * (C + 1) = e / 3) by (field; lra).
    assert (0 < / INR N) by now apply Rinv_0_lt_compat, lt_0_INR. nra.
Qed.

End Weierstrass.
