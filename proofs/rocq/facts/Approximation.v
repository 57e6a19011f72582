(* Lemma 3.5, universal approximation, for an activation that is smooth, bounded and not constant.

   The derivative of a unit by one of its weights is a limit of sums of two units. Repeating this,
   and then setting the weights to 0, gives each monomial, times a derivative of g. No derivative
   of g is 0 everywhere. So sums of units approach each polynomial, and polynomials approach each
   smooth function. *)
From Coq Require Import List.
From Ands Require Import Lists Combinations SmoothMaps Weierstrass.
From Ands Require Fact.

Section Approximation.
Context {setting : Setting}.
Variable D : nat -> R -> R.
Hypothesis D_first : D O = g.
Hypothesis D_next : forall k t, derives (D k) t (D (S k) t).

Lemma derivative_grows k c : (exists T, forall t, T <= t -> 1 <= c * D (S k) t) ->
  forall B, exists T, forall t, T <= t -> B <= c * D k t.
Proof.
  intros [T H] B. exists (T + Rabs (B - c * D k T)). intros t Ht.
  destruct (mean_value_amid (fun s => c * D k s) (fun s => c * D (S k) s) T t) as (s & Hs & E).
  { intros. now apply derives_scale. }
  assert (1 <= c * D (S k) s) by (apply H; by_signs).
  generalize (Rle_abs (B - c * D k T)) (Rabs_pos (B - c * D k T)). nra.
Qed.

(* Otherwise g would be a polynomial, and so be constant or unbounded. *)
Lemma derivative_not_zero k : exists t, D k t <> 0.
Proof.
  assert (Constant : forall j, ~ (exists t, D (S j) t <> 0) -> forall s t, D j s = D j t).
  { intros j No s t. destruct (mean_value_amid (D j) (D (S j)) s t) as (c & _ & E); [easy|].
    replace (D (S j) c) with 0 in E by (apply NNPP; eauto). lra. }
  assert (Bounded : forall j c, ~ exists T, forall t, T <= t -> 1 <= c * D (S j) t).
  { induction j; intros c H; [|now apply (IHj c), derivative_grows].
    destruct g_bounded as [B HB]. destruct (derivative_grows 0 c H (Rabs c * B + 1)) as [T HT].
    generalize (HT T (Rle_refl _)) (abs_mult_le c _ _ _ (Rle_refl _) (HB T)) (Rle_abs (c * g T)).
    rewrite D_first. lra. }
  destruct g_varies as (a & b & Hab). rewrite <- D_first in Hab.
  induction k as [|[|j] IH]; [destruct (Req_dec (D O a) 0); [exists b; lra | eauto]| |];
    apply NNPP; intros No; [now apply Hab, Constant|].
  destruct IH as [t Ht]. apply (Bounded j (/ D (S j) t)). exists 0. intros s _.
  rewrite (Constant _ No s t). right. now field.
Qed.

(* The real functions that are finite sums of terms c g(f(x)), with f affine. *)
Inductive layer : (Mat n 1 -> R) -> Prop :=
| layer_unit c f h : (forall x, h x = c * g (value f x)) -> layer h
| layer_sum h1 h2 h : layer h1 -> layer h2 -> (forall x, h x = h1 x + h2 x) -> layer h.

Lemma layer_scale c h : layer h -> layer (fun x => c * h x).
Proof.
  induction 1 as [d f h E | h1 h2 h _ IH1 _ IH2 E];
    [apply (layer_unit (c * d) f) | apply (layer_sum _ _ _ IH1 IH2)]; intros; rewrite E; ring.
Qed.

Variable A : R.
Hypothesis A_positive : 0 < A.

Definition approached (h : Mat n 1 -> R) : Prop := forall eps, 0 < eps ->
  exists q, layer q /\ forall x, in_box A x -> Rabs (q x - h x) <= eps.

Lemma approached_limit h : (forall eps, 0 < eps ->
  exists q, approached q /\ forall x, in_box A x -> Rabs (q x - h x) <= eps) -> approached h.
Proof.
  intros H eps He. destruct (H (eps / 2)) as (q & Hq & Near); [lra|].
  destruct (Hq (eps / 2)) as (q' & ? & Near'); [lra|]. exists q'. split; [easy|].
  intros x Hx. generalize (Near x Hx) (Near' x Hx). by_signs.
Qed.

Lemma approached_linear c1 c2 h1 h2 h : approached h1 -> approached h2 ->
  (forall x, h x = c1 * h1 x + c2 * h2 x) -> approached h.
Proof.
  intros H1 H2 E eps He. pose proof (Rabs_pos c1). pose proof (Rabs_pos c2).
  set (d := eps / (Rabs c1 + Rabs c2 + 1)).
  assert (d * (Rabs c1 + Rabs c2 + 1) = eps) by (unfold d; field; lra). assert (Hd : 0 < d) by nra.
  destruct (H1 d Hd) as (q1 & ? & Near1), (H2 d Hd) as (q2 & ? & Near2).
  exists (fun x => c1 * q1 x + c2 * q2 x). split.
  - apply (layer_sum (fun x => c1 * q1 x) (fun x => c2 * q2 x)); auto using layer_scale.
  - intros x Hx. replace (_ - h x) with (c1 * (q1 x - h1 x) + c2 * (q2 x - h2 x)) by (rewrite E;
      ring).
    eapply Rle_trans; [apply Rabs_triang|].
    generalize (abs_mult_le c1 _ _ _ (Rle_refl _) (Near1 x Hx))
      (abs_mult_le c2 _ _ _ (Rle_refl _) (Near2 x Hx)). lra.
Qed.

Lemma value_moved f d i x : (i < n)%nat ->
  value (madd f (mscale d (unit (Z.of_nat i + 1)))) x = value f x + d * x.[i].
Proof.
  intros Hi. rewrite <- (value_unit i x Hi). unfold value, number, mmul. rewrite !entry_mk by lia.
  rewrite <- sum_scale, <- sum_plus. apply sum_ext. intros. unfold madd, mscale.
  rewrite !entry_mk by lia. ring.
Qed.

(* Taylor's bound for the k-th derivative of g. *)
Lemma taylor k U : exists B, 0 < B /\ forall u d, Rabs u <= U -> Rabs d <= A ->
  Rabs (D k (u + d) - D k u - D (S k) u * d) <= B * Rabs d * Rabs d.
Proof.
  destruct (continuity_ab_maj (fun t => Rabs (D (S (S k)) t)) (- (Rabs U + A)) (Rabs U + A))
    as (top & Top & _); [by_signs| |].
  { intros t _. apply (continuity_pt_comp (D (S (S k))) Rabs); [|apply Rcontinuity_abs].
    now apply unbroken_iff, (derives_unbroken _ (D (S (S (S k))))). }
  set (B := Rabs (D (S (S k)) top)) in *. assert (0 <= B) by apply Rabs_pos. clearbody B.
  exists (B + 1). split; [lra|]. intros u d Hu Hd.
  destruct (mean_value_amid (D k) (D (S k)) u (u + d)) as (s & Hs & ->); [easy|].
  replace (_ - _) with ((D (S k) s - D (S k) u) * d) by ring. apply abs_mult_le; [|lra].
  eapply Rle_trans; [apply (bounded_slope _ (D (S (S k))) u s B); [easy|]|].
  - intros t Ht. apply Top. by_signs.
  - apply Rmult_le_compat; by_signs.
Qed.

Lemma product_bounded l (x : Mat n 1) :
  Forall (fun i => (i < n)%nat) l -> in_box A x -> Rabs (product l x) <= A ^ length l.
Proof. intros Hl Hx. induction Hl; simpl; [by_signs | apply abs_mult_le; auto]. Qed.

Lemma approached_derivatives l : Forall (fun i => (i < n)%nat) l ->
  forall f, approached (fun x => product l x * D (length l) (value f x)).
Proof.
  induction 1 as [|i l Hi Hl IH]; intros f.
  { intros eps ?. exists (fun x => 1 * g (value f x)). split; [now apply (layer_unit 1 f)|].
    intros. simpl. rewrite D_first. by_signs. }
  destruct (continuous_bounded (value f) A) as [U HU].
  { assert (Smooth : smooth_map (fun x : Mat n 1 => mmul f (stack (1 + n) (cell 1) x)))
      by smooth_entries.
    apply (Smooth O O O). }
  destruct (taylor (length l) U) as (B & ? & HB). set (k := length l) in *.
  apply approached_limit. intros eps He. pose proof (pow_lt A k A_positive).
  set (M := A ^ k * (B * A * A)).
  assert (0 < M) by (unfold M; repeat apply Rmult_lt_0_compat; easy).
  assert (exists d, 0 < d <= 1 /\ M * d <= eps) as (d & Hd & Small).
  { exists (eps / (M + eps)). assert (eps / (M + eps) * (M + eps) = eps) by (field; lra). nra. }
  exists (fun x => product l x * ((D k (value f x + d * x.[i]) - D k (value f x)) / d)). split.
  - apply (approached_linear (/ d) (- / d) _ _ _ (IH (madd f (mscale d (unit (Z.of_nat i + 1)))))
      (IH f)).
    intros. rewrite value_moved by easy. field. lra.
  - intros x Hx. assert (Step : Rabs (d * x.[i]) <= d * A) by (apply abs_mult_le; [by_signs|auto]).
    replace (_ - _) with (product l x *
      ((D k (value f x + d * x.[i]) - D k (value f x) - D (S k) (value f x) * (d * x.[i])) * / d))
      by (simpl; fold k; field; lra).
    apply Rle_trans with (A ^ k * (B * (d * A) * (d * A) * / d)).
    + apply abs_mult_le; [now apply product_bounded|].
      apply abs_mult_le; [|right; apply Rabs_pos_eq; left; now apply Rinv_0_lt_compat].
      eapply Rle_trans; [apply HB; [auto|nra]|]. pose proof (Rabs_pos (d * x.[i])).
      apply Rmult_le_compat; nra.
    + apply Rle_trans with (M * d); [right; unfold M; field; lra | easy].
Qed.

Lemma approached_polynomial q : polynomial q -> approached q.
Proof.
  induction 1 as [c l q Hl E | q1 q2 q _ IH1 _ IH2 E].
  - destruct (derivative_not_zero (length l)) as [b Hb].
    pose proof (approached_derivatives l Hl (mk 1 (1 + n) (fun _ j => when (j = O) b 0))) as H.
    apply (approached_linear (c / D (length l) b) 0 _ _ _ H H). intros x.
    rewrite E, value_entries, sum_zero by (intros; entries; ring). entries. rewrite Rplus_0_r.
    now field.
  - apply (approached_linear 1 1 _ _ _ IH1 IH2). intros. rewrite E. ring.
Qed.

Lemma approached_smooth h : smooth_function h -> approached h.
Proof.
  intros Hh. apply approached_limit. intros eps He.
  destruct (weierstrass A A_positive h eps Hh He) as (q & ? & ?). eauto using approached_polynomial.
Qed.

(** * From real functions to lists of terms *)

Lemma output_last L v f x j : (j < n)%nat ->
  (output (L ++ (v, f) :: nil) x).[j] = (output L x).[j] + g (value f x) * v.[j].
Proof.
  intros Hj. unfold output, combination, sum_upto, size, argument, weight, item.
  rewrite !entry_mk, !Nat2Z.id, app_length, Nat.add_1_r by lia. cbn [sum]. f_equal.
  - apply sum_ext. intros. now rewrite app_nth1 by lia.
  - replace (Z.to_nat _) with (length L) by lia. now rewrite nth_middle.
Qed.

Lemma output_layer i h : layer h -> forall L, exists L', forall x j, (j < n)%nat ->
  (output L' x).[j] = (output L x).[j] + when (j = i) (h x) 0.
Proof.
  induction 1 as [c f h E | h1 h2 h _ IH1 _ IH2 E]; intros L.
  - exists (L ++ (column_of n (fun j => when (j = i) c 0), f) :: nil). intros.
    rewrite output_last, column_at, E by easy. cases; ring.
  - destruct (IH1 L) as [L1 H1], (IH2 L1) as [L2 H2]. exists L2. intros.
    rewrite H2, H1, E by easy. cases; ring.
Qed.

Lemma output_near (Y : Field n) eps k :
  0 < eps -> exists L, forall x j, in_box A x -> (j < n)%nat ->
  when (j < k)%nat (Rabs ((output L x).[j] - (Y x).[j]) <= eps) ((output L x).[j] = 0).
Proof.
  intros He. induction k as [|k [L HL]].
  { exists nil. intros. unfold output, combination. now entries. }
  destruct (approached_smooth _ (field_smooth _ Y k O) eps He) as (q & Hq & Near).
  destruct (output_layer k q Hq L) as [L' E]. exists L'. intros x j Hx Hj.
  generalize (HL x j Hx Hj). rewrite E by easy. cases; try lia; rewrite ?Rplus_0_r; auto.
  subst. intros ->. rewrite Rplus_0_l. auto.
Qed.

End Approximation.

Theorem lemma_3_5_conclusion : Fact.lemma_3_5_conclusion.
Proof.
  intros setting r Y K delta [(_ & B & HB) Hd]. destruct g_smooth as (D & First & Next).
  destruct (near_in_entries n delta Hd) as (d & [? _] & Small).
  destruct (output_near D First Next (Rabs B + 1) ltac:(by_signs) Y (d / 2) n) as [L HL]; [lra|].
  exists L. intros x Hx%HB. apply Small. intros j Hj.
  specialize (HL x j). rewrite when_true in HL by easy.
  eapply Rle_lt_trans; [apply HL; [apply box_of_norm; by_signs | easy] | lra].
Qed.
