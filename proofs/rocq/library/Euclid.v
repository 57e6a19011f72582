(* The Euclidean norm of columns, and boundedness on boxes. *)
From Ands Require Export Matrices Calculus.

(* Entry i of a column. *)
Notation "x .[ i ]" := (entry x i O) (at level 2, left associativity, format "x .[ i ]").

Definition column_of m (f : nat -> R) : Mat m 1 := mk m 1 (fun i _ => f i).

Lemma column_at m f i : (i < m)%nat -> (column_of m f).[i] = f i.
Proof. intros. unfold column_of. now entries. Qed.

Lemma difference_at {m} (x y : Mat m 1) i : (i < m)%nat -> (msub x y).[i] = x.[i] - y.[i].
Proof. intros. now entries. Qed.

Lemma sum_const m c : sum m (fun _ => c) = INR m * c.
Proof. induction m; [simpl; ring|]. rewrite S_INR. simpl. lra. Qed.

Lemma sum_nonnegative m f : (forall i, (i < m)%nat -> 0 <= f i) -> 0 <= sum m f.
Proof. intros H. rewrite <- (sum_zero m (fun _ => 0)) by easy. now apply sum_le. Qed.

Lemma term_le_sum m f k : (forall i, 0 <= f i) -> (k < m)%nat -> f k <= sum m f.
Proof.
  intros H. induction m; intros Hk; [lia|]. simpl. pose proof (H m).
  destruct (Nat.eq_dec k m) as [->|]; [|assert (f k <= sum m f) by (apply IHm; lia); lra].
  generalize (sum_nonnegative m f (fun i _ => H i)). lra.
Qed.

Lemma abs_sum_le m f h : (forall i, (i < m)%nat -> Rabs (f i) <= h i) -> Rabs (sum m f) <= sum m h.
Proof.
  induction m; intros H; simpl; [rewrite Rabs_R0; lra|].
  eapply Rle_trans; [apply Rabs_triang | apply Rplus_le_compat; auto].
Qed.

(* Finitely many things that each hold from some number on, hold together. *)
Lemma common_bound m (P : nat -> R -> Prop) :
  (forall i, (i < m)%nat -> exists B, forall B', B <= B' -> P i B') ->
  exists B, 0 < B /\ forall i, (i < m)%nat -> P i B.
Proof.
  intros H. enough (exists B, 0 < B /\ forall i B', (i < m)%nat -> B <= B' -> P i B')
    as (B & ? & ?) by (exists B; auto using Rle_refl).
  induction m; [exists 1; split; [lra|lia]|].
  destruct IHm as (B & ? & HB); [auto|]. destruct (H m) as [B1 H1]; [lia|].
  exists (Rmax B B1). pose proof (Rmax_l B B1). pose proof (Rmax_r B B1). split; [lra|].
  intros i B' ? ?. destruct (Nat.eq_dec i m) as [->|]; [apply H1 | apply HB]; lra || lia.
Qed.

(** * The norm *)

Definition squares {m} (x : Mat m 1) : R := sum m (fun i => x.[i] * x.[i]).
Definition norm {m} (x : Mat m 1) : R := sqrt (squares x).
Notation distance x y := (norm (msub x y)).

(* No entry exceeds B in size. *)
Definition in_box {m} (B : R) (x : Mat m 1) : Prop := forall i, (i < m)%nat -> Rabs x.[i] <= B.

Lemma norm_nonnegative {m} (x : Mat m 1) : 0 <= norm x.
Proof. apply sqrt_pos. Qed.

Lemma norm_squared {m} (x : Mat m 1) : norm x * norm x = squares x.
Proof. apply sqrt_sqrt, sum_nonnegative. intros. nra. Qed.

Lemma norm_le {m} (x : Mat m 1) B : 0 <= B -> squares x <= B * B -> norm x <= B.
Proof. rewrite <- norm_squared. generalize (norm_nonnegative x). nra. Qed.

Lemma entry_le_norm {m} (x : Mat m 1) : in_box (norm x) x.
Proof.
  intros i Hi. assert (x.[i] * x.[i] <= norm x * norm x).
  { rewrite norm_squared. apply (term_le_sum m (fun i => x.[i] * x.[i])); [intros; nra|easy]. }
  generalize (norm_nonnegative x). unfold Rabs. destruct Rcase_abs; nra.
Qed.

Lemma entry_le_distance {m} (x y : Mat m 1) i :
  (i < m)%nat -> Rabs (x.[i] - y.[i]) <= distance x y.
Proof. intros. rewrite <- difference_at by easy. now apply entry_le_norm. Qed.

Lemma norm_in_box {m} (x : Mat m 1) B : 0 <= B -> in_box B x -> norm x <= INR m * B.
Proof.
  intros HB H. pose proof (pos_INR m). apply norm_le; [nra|].
  apply Rle_trans with (INR m * (B * B)).
  - rewrite <- sum_const. apply sum_le. intros i Hi%H. unfold Rabs in Hi. destruct Rcase_abs; nra.
  - assert (INR m <= INR m * INR m) by (rewrite <- mult_INR; apply le_INR; nia). nra.
Qed.

Lemma distance_le {m} (x y : Mat m 1) B :
  0 <= B -> (forall i, (i < m)%nat -> Rabs (x.[i] - y.[i]) <= B) -> distance x y <= INR m * B.
Proof. intros HB H. apply norm_in_box; [easy|]. intros i Hi. rewrite difference_at; auto. Qed.

Lemma distance_self {m} (x : Mat m 1) : distance x x = 0.
Proof.
  unfold norm, squares. rewrite sum_zero; [apply sqrt_0|]. intros.
  rewrite difference_at; [ring|easy].
Qed.

Lemma distance_zero {m} (x y : Mat m 1) : distance x y <= 0 -> x = y.
Proof. intros H. apply column_eq. intros i Hi%(entry_le_distance x y). by_signs. Qed.

Lemma cauchy_schwarz_squared m a b :
  (sum m (fun i => a i * b i)) ^ 2 <= sum m (fun i => a i * a i) * sum m (fun i => b i * b i).
Proof.
  set (A := sum m (fun i => a i * a i)). set (B := sum m (fun i => b i * b i)).
  set (P := sum m (fun i => a i * b i)).
  assert (H : forall s t, 0 <= s * s * A - 2 * s * t * P + t * t * B).
  { intros s t. unfold A, B, P. clear. induction m; simpl; [lra|].
    generalize (pow2_ge_0 (s * a m - t * b m)). lra. }
  assert (0 <= B) as [| E] by (generalize (H 0 1); lra); [generalize (H B P); nra|].
  rewrite <- E in *. assert (0 <= A) by (generalize (H 1 0); lra). generalize (H P (A + 1)). nra.
Qed.

Lemma product_le_norms {m} (x y : Mat m 1) :
  Rabs (sum m (fun i => x.[i] * y.[i])) <= norm x * norm y.
Proof.
  pose proof (cauchy_schwarz_squared m (fun i => x.[i]) (fun i => y.[i])) as H. cbv beta in H.
  fold (squares x) (squares y) in H. rewrite <- !norm_squared in H.
  assert (0 <= norm x * norm y) by (apply Rmult_le_pos; apply norm_nonnegative).
  rewrite <- (Rabs_pos_eq (norm x * norm y)) by easy. apply Rsqr_le_abs_0. unfold Rsqr. lra.
Qed.

Lemma norm_triangle {m} (x y : Mat m 1) : norm x <= distance x y + norm y.
Proof.
  apply norm_le; [generalize (norm_nonnegative (msub x y)) (norm_nonnegative y); lra|].
  assert (squares x = squares (msub x y) + 2 * sum m (fun i => (msub x y).[i] * y.[i]) + squares y)
    as ->.
  { unfold squares. rewrite <- sum_scale, <- !sum_plus. apply sum_ext. intros.
    rewrite difference_at; [ring|easy]. }
  rewrite <- !norm_squared. generalize (product_le_norms (msub x y) y). by_signs.
Qed.

(** * Boxes are compact *)

(* A function of m variables that is bounded near each point is bounded on each box. The induction
   widens a neighbourhood to the box, one variable at a time. *)
Lemma bounded_on_boxes m (f : (nat -> R) -> R) A :
  (forall x, exists d B, 0 < d /\
    forall y, (forall i, (i < m)%nat -> Rabs (y i - x i) < d) -> f y <= B) ->
  exists B, forall y, (forall i, (i < m)%nat -> Rabs (y i) <= A) -> f y <= B.
Proof.
  intros Local.
  assert (Wide : forall k x, (k <= m)%nat -> exists d B, 0 < d /\ forall y,
    (forall i, (i < k)%nat -> Rabs (y i) <= A) ->
    (forall i, (k <= i < m)%nat -> Rabs (y i - x i) < d) -> f y <= B).
  { induction k; intros x Hk.
    { destruct (Local x) as (d & B & ? & H). exists d, B. auto with arith. }
    set (Q c := exists d B, 0 < d /\ forall y, (forall i, (i < S k)%nat -> Rabs (y i) <= A) ->
      (forall i, (S k <= i < m)%nat -> Rabs (y i - x i) < d) -> y k < c -> f y <= B).
    assert (Q (Rabs A + 1)) as (d & B & ? & H).
    { apply (interval_induction Q (- Rabs A)); [by_signs| |].
      { exists 1, 0. split; [lra|]. intros y Box _ ?. specialize (Box k (le_n _)). by_signs. }
      intros c _. destruct (IHk (fun i => when (i = k) c (x i))) as (d & B & Hd & H); [lia|].
      exists d. split; [easy|]. intros s t _ Hs Ht (d' & B' & ? & H').
      exists (Rmin d d'), (Rmax B B'). split; [now apply Rmin_pos|]. intros y Box Near Below.
      apply Rmax_Rle. destruct (Rlt_le_dec (y k) s); [right; apply H'|left; apply H]; auto.
      - intros i Hi%Near%Rmin_Rgt_l. lra.
      - intros i Hi. cases; [subst; by_signs|]. apply (Rmin_Rgt_l d d'), Near. lia. }
    exists d, B. split; [easy|]. intros y Box Near. apply H; auto.
    specialize (Box k (le_n _)). by_signs. }
  destruct (Wide m (fun _ => 0)) as (d & B & _ & H); [easy|].
  exists B. intros y Box. apply H; [easy|lia].
Qed.

Lemma near_in_entries m d : 0 < d -> exists d', 0 < d' <= d /\ forall x y : Mat m 1,
  (forall i, (i < m)%nat -> Rabs (x.[i] - y.[i]) < d') -> distance x y < d.
Proof.
  intros Hd. pose proof (pos_INR m). set (d' := d / (INR m + 1)).
  assert (d' * (INR m + 1) = d) by (unfold d'; field; lra). assert (0 < d') by nra.
  exists d'. split; [nra|]. intros x y Near.
  apply Rle_lt_trans with (INR m * d'); [|lra]. apply distance_le; auto using Rlt_le.
Qed.
