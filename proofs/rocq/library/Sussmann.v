(** Lemma 4.3, after Sussmann (1992): the constant 1, the coordinates of x, and the tanh of affine
    functions of x are linearly independent, if no affine function is constant and no two are
    equal or opposite.

    The proof restricts the functions to a line. There each tanh is a quotient of sums of
    exponentials, and the steepest one has a complex pole that no other one has.
    This file needs no other file of the project. *)

From Coq Require Import Reals Lra Lia List Classical.
From Coquelicot Require Import Complex.
Open Scope R_scope.

(** [sum_below d f] is f 0 + ... + f (d - 1). *)
Fixpoint sum_below (d : nat) (f : nat -> R) : R :=
  match d with O => 0 | S k => sum_below k f + f k end.

(** The product of a row and a column of n entries. *)
Definition inner (n : nat) (a x : nat -> R) : R := sum_below n (fun i => a i * x i).

Lemma sum_below_ext d f h :
  (forall k, (k < d)%nat -> f k = h k) -> sum_below d f = sum_below d h.
Proof. induction d; simpl; intros H; [easy|]. rewrite IHd, H; auto. Qed.

Lemma sum_below_zero d f : (forall k, (k < d)%nat -> f k = 0) -> sum_below d f = 0.
Proof. induction d; simpl; intros H; [easy|]. rewrite IHd, H; auto; lra. Qed.

Lemma sum_below_split d f j : (j < d)%nat ->
  sum_below d f = f j + sum_below d (fun k => if Nat.eq_dec k j then 0 else f k).
Proof.
  induction d; intros H; [lia|]. simpl. destruct (Nat.eq_dec d j) as [->|].
  - rewrite (sum_below_ext j (fun k => if Nat.eq_dec k j then 0 else f k) f); [lra|].
    intros k Hk. destruct (Nat.eq_dec k j); [lia|easy].
  - rewrite IHd by lia. lra.
Qed.

Lemma inner_scale n a x t : inner n a (fun i => t * x i) = t * inner n a x.
Proof. unfold inner. induction n; simpl; [|rewrite IHn]; ring. Qed.

Lemma inner_along n a x y t : inner n a (fun i => x i + t * y i) = inner n a x + t * inner n a y.
Proof. unfold inner. induction n; simpl; [|rewrite IHn]; ring. Qed.

Lemma inner_rows n a a' s x :
  inner n (fun i => a i - s * a' i) x = inner n a x - s * inner n a' x.
Proof. unfold inner. induction n; simpl; [|rewrite IHn]; ring. Qed.

Lemma inner_vanishes n a : (forall x, inner n a x = 0) -> forall i, (i < n)%nat -> a i = 0.
Proof.
  intros H i Hi. specialize (H (fun k => if Nat.eq_dec k i then 1 else 0)).
  unfold inner in H. rewrite (sum_below_split _ _ i Hi), sum_below_zero in H.
  - destruct (Nat.eq_dec i i); [lra|easy].
  - intros k _. destruct (Nat.eq_dec k i); lra.
Qed.

(** * Sums of exponentials *)

(** A list of pairs (c, a) stands for the sum of the c * f a. *)
Fixpoint combined (l : list (R * R)) (f : R -> R) : R :=
  match l with nil => 0 | (c, a) :: rest => c * f a + combined rest f end.

Lemma combined_linear l f h1 h2 s t : (forall a, f a = s * h1 a + t * h2 a) ->
  combined l f = s * combined l h1 + t * combined l h2.
Proof. intros H. induction l as [|[c a] l IH]; simpl; [|rewrite IH, H]; ring. Qed.

Lemma combined_app l m f : combined (l ++ m) f = combined l f + combined m f.
Proof. induction l as [|[c a] l IH]; simpl; [|rewrite IH]; ring. Qed.

Lemma combined_shifted l c a f :
  combined (map (fun p => (c * fst p, a + snd p)) l) f = c * combined l (fun b => f (a + b)).
Proof. induction l as [|[c' b] l IH]; simpl; [|rewrite IH]; ring. Qed.

(** Exponentials of distinct rates are independent: if a sum of them vanishes, then it does so
    whatever stands in place of exp (a * x). Comparing x with x + 1 removes one rate. *)
Lemma exponentials_independent l : forall w,
  (forall x, combined l (fun a => w a * exp (a * x)) = 0) ->
  forall f, combined l (fun a => w a * f a) = 0.
Proof.
  induction l as [|[c b] l IH]; intros w H f; [easy|]. simpl in *.
  set (w' a := w a * (exp a - exp b)).
  rewrite (combined_linear l _ (fun a => w' a * ((f a - f b) / (exp a - exp b)))
    (fun a => w a * exp (a * 0)) 1 (f b)).
  - rewrite IH.
    + specialize (H 0). rewrite (Rmult_0_r b), exp_0 in H.
      apply (f_equal (Rmult (f b))) in H. lra.
    + intros x. rewrite (combined_linear l _ (fun a => w a * exp (a * (x + 1)))
        (fun a => w a * exp (a * x)) 1 (- exp b)).
      * generalize (H x) (H (x + 1)). rewrite (Rmult_plus_distr_l b), exp_plus, Rmult_1_r. nra.
      * intros a. unfold w'. rewrite Rmult_plus_distr_l, exp_plus, Rmult_1_r. ring.
  - intros a. unfold w'. rewrite Rmult_0_r, exp_0. destruct (Req_dec a b) as [->|Hab].
    + unfold Rdiv. ring.
    + field. intros E. apply Hab, exp_inv. lra.
Qed.

Section AtAComplexPoint.
Variables p q : R.

(** f is a sum of exponentials, whose value at the complex point p + iq is w. *)
Definition continues (f : R -> R) (w : C) : Prop := exists l,
  (forall x, f x = combined l (fun a => exp (a * x))) /\
  w = (combined l (fun a => exp (a * p) * cos (a * q)),
       combined l (fun a => exp (a * p) * sin (a * q))).

Lemma continues_zero f w : continues f w -> (forall x, f x = 0) -> w = RtoC 0.
Proof.
  intros (l & Hf & ->) H.
  assert (E : forall h, combined l h = combined l (fun a => 1 * h a)).
  { intros h. rewrite (combined_linear l (fun a => 1 * h a) h h 1 0); intros; ring. }
  assert (Z : forall h, combined l h = 0).
  { intros h. rewrite E. apply (exponentials_independent l (fun _ => 1)).
    intros x. now rewrite <- E, <- Hf. }
  now rewrite !Z.
Qed.

Lemma continues_constant c : continues (fun _ => c) (RtoC c).
Proof.
  exists ((c, 0) :: nil). unfold RtoC. simpl.
  split; [intros|f_equal]; rewrite !Rmult_0_l, exp_0, ?cos_0, ?sin_0; ring.
Qed.

Lemma continues_plus f h v w :
  continues f v -> continues h w -> continues (fun x => f x + h x) (v + w)%C.
Proof.
  intros (l & Hf & ->) (m & Hh & ->). exists (l ++ m).
  split; [intros; rewrite Hf, Hh|]; now rewrite !combined_app.
Qed.

Lemma continues_mult f h v w :
  continues f v -> continues h w -> continues (fun x => f x * h x) (v * w)%C.
Proof.
  intros (l & Hf & ->) (m & Hh & ->).
  exists (flat_map (fun u => map (fun t => (fst u * fst t, snd u + snd t)) m) l). split.
  - intros x. rewrite Hf, Hh. clear. induction l as [|[c a] l IH]; simpl; [ring|].
    rewrite combined_app, <- IH, combined_shifted.
    rewrite (combined_linear m (fun b => exp ((a + b) * x)) (fun b => exp (b * x)) exp
      (exp (a * x)) 0); [ring|].
    intros b. rewrite Rmult_plus_distr_r, exp_plus. ring.
  - clear. unfold Cmult. simpl.
    set (re a := exp (a * p) * cos (a * q)). set (im a := exp (a * p) * sin (a * q)).
    f_equal; (induction l as [|[c a] l IH]; simpl; [ring|]);
      rewrite combined_app, <- IH, combined_shifted.
    + rewrite (combined_linear m (fun b => re (a + b)) re im (re a) (- im a)); [ring|].
      intros b. unfold re, im. rewrite !Rmult_plus_distr_r, exp_plus, cos_plus. ring.
    + rewrite (combined_linear m (fun b => im (a + b)) re im (im a) (re a)); [ring|].
      intros b. unfold re, im. rewrite !Rmult_plus_distr_r, exp_plus, sin_plus. ring.
Qed.

(** exp u + s * exp (- u), for u = b + a * x: twice its cosh if s = 1, its sinh if s = -1. *)
Lemma continues_hyperbolic s a b : continues (fun x => exp (b + a * x) + s * exp (- (b + a * x)))
  ((exp (b + a * p) + s * exp (- (b + a * p))) * cos (a * q),
   (exp (b + a * p) - s * exp (- (b + a * p))) * sin (a * q)).
Proof.
  exists ((exp b, a) :: (s * exp (- b), - a) :: nil). simpl.
  split; [intros|f_equal];
    rewrite Ropp_plus_distr, !exp_plus, <- !Ropp_mult_distr_l, ?cos_neg, ?sin_neg; ring.
Qed.

(** f is a quotient of sums of exponentials, whose denominator is not 0 at p + iq. *)
Definition no_pole (f : R -> R) : Prop := exists top bottom v w,
  continues top v /\ continues bottom w /\ w <> RtoC 0 /\ forall x, f x * bottom x = top x.

Lemma no_pole_constant f c : (forall x, f x = c) -> no_pole f.
Proof.
  intros H. exists (fun _ => c), (fun _ => 1), (RtoC c), (RtoC 1).
  repeat split; try apply continues_constant; [intros [= E]; lra|intros; rewrite H; ring].
Qed.

Lemma no_pole_plus f h : no_pole f -> no_pole h -> no_pole (fun x => f x + h x).
Proof.
  intros (t1 & b1 & v1 & w1 & T1 & B1 & N1 & E1) (t2 & b2 & v2 & w2 & T2 & B2 & N2 & E2).
  exists (fun x => t1 x * b2 x + t2 x * b1 x), (fun x => b1 x * b2 x),
    (v1 * w2 + v2 * w1)%C, (w1 * w2)%C.
  repeat split; auto using continues_plus, continues_mult, Cmult_neq_0.
  intros x. rewrite <- E1, <- E2. ring.
Qed.

Lemma no_pole_sum d f :
  (forall k, (k < d)%nat -> no_pole (f k)) -> no_pole (fun x => sum_below d (fun k => f k x)).
Proof.
  induction d; intros H; simpl; [now apply (no_pole_constant _ 0)|].
  apply no_pole_plus; [auto|apply H; lia].
Qed.

Lemma tanh_times u : tanh u * (exp u + 1 * exp (- u)) = exp u + -1 * exp (- u).
Proof. unfold tanh, sinh, cosh. field. generalize (exp_pos u) (exp_pos (- u)). lra. Qed.

Lemma no_pole_tanh c a b :
  cos (a * q) <> 0 \/ b + a * p <> 0 -> no_pole (fun x => c * tanh (b + a * x)).
Proof.
  intros H. do 4 eexists.
  split; [apply (continues_mult _ _ _ _ (continues_constant c) (continues_hyperbolic (-1) a b))|].
  split; [apply (continues_hyperbolic 1 a b)|]. split.
  - intros [= Re Im]. set (u := b + a * p) in *. generalize (exp_pos u) (exp_pos (- u)). intros.
    assert (Hc : cos (a * q) = 0) by nra. destruct H as [H|H]; [easy|].
    destruct (Rmult_integral _ _ Im) as [E|E]; [|now apply (cos_sin_0 (a * q))].
    assert (u = - u) by (apply exp_inv; lra). lra.
  - intros x. simpl. rewrite <- tanh_times. ring.
Qed.

(** Where its argument is iπ/2, a tanh has a pole, which no function without one can cancel. *)
Lemma pole_of_tanh f c a b : a * q = PI / 2 -> b + a * p = 0 ->
  no_pole f -> (forall x, c * tanh (b + a * x) + f x = 0) -> c = 0.
Proof.
  intros Hq Hp (top & bottom & v & w & T & B & N & E) H.
  pose proof (continues_plus _ _ _ _
    (continues_mult _ _ _ _
      (continues_mult _ _ _ _ (continues_constant c) (continues_hyperbolic (-1) a b)) B)
    (continues_mult _ _ _ _ (continues_hyperbolic 1 a b) T)) as Z.
  apply continues_zero in Z.
  - rewrite Hq, Hp, Ropp_0, exp_0, cos_PI2, sin_PI2 in Z. destruct v, w as [w1 w2].
    injection Z as Re Im. apply NNPP. intros Hc. apply N. unfold RtoC.
    f_equal; apply (Rmult_eq_reg_l c); lra.
  - intros x. rewrite <- E, <- tanh_times.
    replace (f x) with (- (c * tanh (b + a * x))) by (generalize (H x); lra). ring.
Qed.

End AtAComplexPoint.

(** * One variable *)

Lemma greatest (P : nat -> Prop) (f : nat -> R) d : (exists k, (k < d)%nat /\ P k) ->
  exists j, (j < d)%nat /\ P j /\ forall k, (k < d)%nat -> P k -> f k <= f j.
Proof.
  induction d; intros (k & Hk & Pk); [lia|].
  assert (Cases : forall i, (i < S d -> i < d \/ i = d)%nat) by lia.
  destruct (classic (exists k, (k < d)%nat /\ P k)) as [Some|None].
  - destruct (IHd Some) as (j & Hj & Pj & Max).
    destruct (classic (P d /\ f j < f d)) as [[Pd L]|No]; [exists d|exists j];
      repeat split; auto; intros i [Hi| ->]%Cases Pi; auto; try lra.
    + specialize (Max i Hi Pi). lra.
    + apply Rnot_lt_le. tauto.
  - exists k. repeat split; auto. intros i [Hi| ->]%Cases Pi; [exfalso; eauto|].
    destruct (Cases k Hk) as [| ->]; [exfalso; eauto|lra].
Qed.

Lemma sussmann_on_a_line d (a b c : nat -> R) c0 :
  (forall k, (k < d)%nat -> a k <> 0) ->
  (forall j k s, (j < d)%nat -> (k < d)%nat -> j <> k -> s = 1 \/ s = -1 ->
    ~ (a j = s * a k /\ b j = s * b k)) ->
  (forall x, c0 + sum_below d (fun k => c k * tanh (b k + a k * x)) = 0) ->
  forall k, (k < d)%nat -> c k = 0.
Proof.
  intros Slopes Apart H k0 Hk0. apply NNPP. intros Hc.
  destruct (greatest (fun k => c k <> 0) (fun k => a k * a k) d) as (j & Hj & Cj & Max); [eauto|].
  pose proof (Slopes j Hj) as Aj. apply Cj.
  apply (pole_of_tanh (- b j / a j) (PI / 2 / a j)
    (fun x => c0 + sum_below d (fun k => if Nat.eq_dec k j then 0 else c k * tanh (b k + a k * x)))
    (c j) (a j) (b j)); try (now field).
  - apply no_pole_plus; [now apply (no_pole_constant _ _ _ c0)|].
    apply no_pole_sum. intros k Hk.
    destruct (Nat.eq_dec k j) as [|Hkj]; [now apply (no_pole_constant _ _ _ 0)|].
    destruct (Req_dec (c k) 0) as [->|Ck]; [apply (no_pole_constant _ _ _ 0); intros; ring|].
    apply no_pole_tanh. specialize (Max k Hk Ck). simpl in Max.
    set (s := a k / a j). assert (Ak : a k = s * a j) by (unfold s; now field).
    destruct (classic (s = 1 \/ s = -1)) as [Sign|Less].
    + right. intros E. apply (Apart k j s); auto. split; [easy|]. unfold s. lra.
    + left. assert (0 < a j * a j) by nra. assert (s * s <= 1) by (rewrite Ak in Max; nra).
      assert (-1 < s < 1) by nra. pose proof PI_RGT_0.
      replace (a k * (PI / 2 / a j)) with (s * (PI / 2)) by (unfold s; now field).
      apply Rgt_not_eq, cos_gt_0; nra.
  - intros x. specialize (H x). rewrite (sum_below_split _ _ j Hj) in H. lra.
Qed.

(** * Any number of variables *)

(** Some direction is orthogonal to none of finitely many rows, but for the rows that are 0. *)
Lemma general_direction n (rows : list (nat -> R)) :
  exists v, forall a, In a rows -> inner n a v = 0 -> forall x, inner n a x = 0.
Proof.
  induction rows as [|a rows [v Hv]]; [now exists (fun _ => 0)|].
  destruct (classic (forall x, inner n a x = 0)) as [Zero|[w Hw]%not_all_ex_not].
  { exists v. intros a' [<-|]; auto. }
  assert (Far : forall l, exists t, forall a', In a' l -> - inner n a' v / inner n a' w < t).
  { induction l as [|a0 l [t Ht]]; [now exists 0|].
    exists (Rmax t (- inner n a0 v / inner n a0 w + 1)). intros a' [<-|Hl].
    - eapply Rlt_le_trans; [|apply Rmax_r]. lra.
    - eapply Rlt_le_trans; [|apply Rmax_l]. auto. }
  destruct (Far (a :: rows)) as [t Ht]. exists (fun i => v i + t * w i).
  intros a' Ha'. rewrite inner_along. intros E. destruct (Req_dec (inner n a' w) 0) as [Z|Z].
  - destruct Ha' as [<-|Ha']; [easy|]. apply Hv; [easy|nra].
  - exfalso. apply (Rlt_not_eq _ _ (Ht a' Ha')).
    replace (- inner n a' v) with (t * inner n a' w) by lra. now field.
Qed.

Lemma tanh_between u : -1 < tanh u < 1.
Proof. generalize (tanh_times u) (exp_pos u) (exp_pos (- u)). nra. Qed.

Lemma tanh_sum_bounded d c : exists B, forall u,
  - B <= sum_below d (fun k => c k * tanh (u k)) <= B.
Proof.
  induction d as [|d [B HB]]; simpl; [exists 0; intros; lra|].
  exists (B + Rabs (c d)). intros u. generalize (HB u) (tanh_between (u d)).
  unfold Rabs. destruct Rcase_abs; nra.
Qed.

(** Term k is c k * tanh (b k + a k · x), and l · x is the linear term. *)
Theorem sussmann (n d : nat) (a : nat -> nat -> R) (b c l : nat -> R) (c0 : R) :
  (forall k, (k < d)%nat -> ~ (forall i, (i < n)%nat -> a k i = 0)) ->
  (forall j k s, (j < d)%nat -> (k < d)%nat -> j <> k -> s = 1 \/ s = -1 ->
    ~ (b j = s * b k /\ forall i, (i < n)%nat -> a j i = s * a k i)) ->
  (forall x, c0 + inner n l x + sum_below d (fun k => c k * tanh (b k + inner n (a k) x)) = 0) ->
  c0 = 0 /\ (forall i, (i < n)%nat -> l i = 0) /\ (forall k, (k < d)%nat -> c k = 0).
Proof.
  intros Slopes Apart H.
  assert (Linear : forall x, inner n l x = 0).
  { intros x. apply NNPP. intros Hx. destruct (tanh_sum_bounded d c) as [B HB].
    set (y i := (B + 1 - c0) / inner n l x * x i).
    assert (inner n l y = B + 1 - c0) by (unfold y; rewrite inner_scale; now field).
    generalize (H y) (HB (fun k => b k + inner n (a k) y)). lra. }
  assert (Weights : forall k, (k < d)%nat -> c k = 0).
  { set (row (u : nat * nat * R) i := a (fst (fst u)) i - snd u * a (snd (fst u)) i).
    destruct (general_direction n (map a (seq 0 d) ++
      map row (list_prod (list_prod (seq 0 d) (seq 0 d)) (1 :: -1 :: nil)))) as [v Hv].
    apply (sussmann_on_a_line d (fun k => inner n (a k) v) b c c0).
    - intros k Hk E. apply (Slopes k Hk), inner_vanishes, Hv; [|easy].
      apply in_or_app. left. apply in_map, in_seq. lia.
    - intros j k s Hj Hk Hjk Hs [Ea Eb]. apply (Apart j k s); auto. split; [easy|].
      intros i Hi. apply Rminus_diag_uniq, (inner_vanishes n (row (j, k, s))); [|easy]. apply Hv.
      + apply in_or_app. right. apply in_map.
        repeat apply in_prod; try (apply in_seq; lia). simpl. destruct Hs; auto.
      + unfold row. rewrite inner_rows. simpl. lra.
    - intros t. rewrite <- (H (fun i => t * v i)), Linear, Rplus_0_r. f_equal.
      apply sum_below_ext. intros k _. now rewrite inner_scale, (Rmult_comm t). }
  repeat split; [|now apply inner_vanishes|easy].
  specialize (H l). rewrite Linear, sum_below_zero in H; [lra|].
  intros k Hk. rewrite Weights by easy. ring.
Qed.
