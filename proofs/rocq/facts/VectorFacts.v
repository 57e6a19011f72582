(* The facts of theory/vectors.py: entries, bounds and spans. *)
From Ands Require Import Spans.
From Ands Require Fact.

Lemma basis_entry {m} (i j : Index m) :
  number (mmul (transpose (e j)) (e i)) = IZR (when (i = j) 1%Z 0%Z).
Proof.
  rewrite column_entry. pose proof (inside j). unfold e. rewrite entry_mk by lia.
  cases; subst; try easy. exfalso. auto using index_eq.
Qed.

Theorem basis : Fact.basis.
Proof. intros setting r. apply basis_entry. Qed.

Theorem visible_basis : Fact.visible_basis.
Proof. intros setting r. apply basis_entry. Qed.

Theorem entrywise : Fact.entrywise.
Proof. intros setting r p i. rewrite !column_entry. pose proof (inside i). now entries. Qed.

Lemma same_entries {m} (x y : Mat m 1) :
  (forall i, number (mmul (transpose (e i)) x) = number (mmul (transpose (e i)) y)) -> x = y.
Proof.
  intros H. apply column_eq. intros i Hi. specialize (H (Build_Index m i Hi)).
  now rewrite !column_entry in H.
Qed.

Theorem equal_states : Fact.equal_states.
Proof. intros setting r. apply same_entries. Qed.

Theorem equal_points : Fact.equal_points.
Proof. intros setting r. apply same_entries. Qed.

Lemma times_basis {m k} (A : Mat m k) (j : Index k) i : (i < m)%nat -> (mmul A (e j)).[i] = A i j.
Proof.
  intros. pose proof (inside j). unfold e. entries.
  rewrite (sum_single _ _ j); intros; entries; lra || lia.
Qed.

Theorem equal_squares : Fact.equal_squares.
Proof.
  intros setting r Q Q1 H. apply mat_eq. intros i j Hi Hj.
  specialize (H (Build_Index _ j Hj) (Build_Index _ i Hi)).
  now rewrite !column_entry, !times_basis in H.
Qed.

Theorem equal_maps : Fact.equal_maps.
Proof.
  intros setting r D D1 H. apply mat_eq. intros i j Hi Hj.
  change j with (place (Build_Index n j Hj)). now rewrite <- !times_basis, H.
Qed.

Lemma same_rows {m k} (A B : Mat m k) :
  (forall i, mmul (transpose (e i)) A = mmul (transpose (e i)) B) -> A = B.
Proof.
  intros H. apply mat_eq. intros i j Hi Hj.
  change i with (place (Build_Index m i Hi)). now rewrite <- !row_entry, H.
Qed.

Theorem equal_rows : Fact.equal_rows.
Proof. intros setting r. apply same_rows. Qed.

Theorem equal_visible_rows : Fact.equal_visible_rows.
Proof. intros setting r. apply same_rows. Qed.

Theorem largest_entry : Fact.largest_entry.
Proof.
  intros setting r p. exists (norm p). intros i. rewrite column_entry. apply entry_le_norm, inside.
Qed.

Theorem bounded_image : Fact.bounded_image.
Proof.
  intros setting r W B. set (bound i := sum (1 + (n + r)) (fun j => Rabs (W i j) * (1 + Rabs B))).
  destruct (common_bound (n + r) (fun i c => bound i <= c)) as (c & ? & Hc); [eauto|].
  exists c. split; [lra|]. intros p Hp i. rewrite column_entry. pose proof (inside i).
  apply Rle_trans with (bound i); [|auto]. unfold mmul. rewrite entry_mk by lia.
  apply abs_sum_le. intros [|j] Hj; (apply abs_mult_le; [lra|]); entries; [by_signs|].
  specialize (Hp (Build_Index (n + r) (S j - 1) ltac:(lia))). rewrite column_entry in Hp.
  unfold abs, place in Hp. by_signs.
Qed.

(** * Spans *)

Theorem orthogonality : Fact.orthogonality.
Proof. now intros setting r. Qed.

Section Spans.
Context {m : nat} (E : Subset m).

Lemma product_entries (omega : Mat 1 m) z :
  number (mmul omega z) = sum m (fun i => omega O i * z.[i]).
Proof. now entries. Qed.

Lemma span_as x y : span E x -> (forall i, (i < m)%nat -> x.[i] = y.[i]) -> span E y.
Proof. now intros ? <-%column_eq. Qed.

Lemma span_combination c x y : span E x -> span E y -> span E (madd (mscale c x) y).
Proof.
  intros Hx Hy. induction Hx as [|d z x Hz _ IH].
  - apply (span_as y); [easy|]. intros. entries. ring.
  - apply (span_as _ _ (span_step E (c * d) z _ Hz IH)). intros. entries. ring.
Qed.

Lemma span_sum k (c : nat -> R) (b : nat -> Mat m 1) : (forall i, (i < k)%nat -> span E (b i)) ->
  span E (column_of m (fun j => sum k (fun i => c i * (b i).[j]))).
Proof.
  induction k; intros H; [apply span_zero|].
  eapply span_as; [apply (span_combination (c k) (b k)); [|apply IHk]; auto|].
  intros. unfold column_of. entries. simpl. ring.
Qed.

Lemma orthogonal_span omega : orthogonal omega (span E) <-> orthogonal omega E.
Proof.
  split; intros H z Hz.
  - apply H, (span_as _ _ (span_step E 1 z _ Hz (span_zero E))). intros. entries. ring.
  - induction Hz as [|c z y Hz%H _ IH]; rewrite product_entries in *.
    + apply sum_zero. intros. entries. ring.
    + rewrite (sum_ext _ _ (fun i => c * (omega O i * z.[i]) + omega O i * y.[i])).
      * rewrite sum_plus, sum_scale, Hz, IH. ring.
      * intros. entries. ring.
Qed.

(* Gauss-Jordan elimination: the span holds k columns that begin with the k by k identity. If no
   pivot were left for the next column, a row would be orthogonal to the span. *)
Lemma elimination : (forall omega, orthogonal omega (span E) -> omega = mzero 1 m) ->
  forall k, (k <= m)%nat -> exists b : nat -> Mat m 1, forall i, (i < k)%nat ->
    span E (b i) /\ forall j, (j < k)%nat -> (b i).[j] = when (j = i) 1 0.
Proof.
  intros Only. induction k; intros Hk; [exists (fun _ => mzero m 1); lia|].
  destruct IHk as [b Hb]; [lia|].
  set (rest (z : Mat m 1) j := z.[j] - sum k (fun i => z.[i] * (b i).[j])).
  assert (exists z, span E z /\ rest z k <> 0) as (z & Hz & Pivot).
  { apply NNPP. intros No.
    set (omega := mk 1 m (fun _ j => when (j < k)%nat (-1 * (b j).[k]) (when (j = k) 1 0))).
    enough (H : omega O k = mzero 1 m O k) by (revert H; unfold omega; entries; lra).
    rewrite (Only omega); [easy|]. intros z Hz. transitivity (rest z k); [|apply NNPP; eauto].
    rewrite product_entries. set (f := fun i => _). replace m with (S k + (m - S k))%nat by lia.
    rewrite sum_split, (sum_zero (m - S k)) by (intros; unfold f, omega; entries; ring).
    cbn [sum]. rewrite (sum_ext k f (fun i => -1 * (z.[i] * (b i).[k]))), sum_scale;
      intros; unfold f, omega, rest; entries; ring. }
  set (v := column_of m (fun j => rest z j / rest z k)).
  assert (Hv : span E v).
  { eapply span_as;
      [apply (span_combination (/ rest z k) z), (span_sum k (fun i => - / rest z k * z.[i]) b)|].
    - easy.
    - intros. now apply Hb.
    - intros j Hj. unfold v, column_of. entries.
      rewrite (sum_ext k _ (fun i => - / rest z k * (z.[i] * (b i).[j]))), sum_scale by (intros;
        ring).
      change (rest z j) with (z.[j] - sum k (fun i => z.[i] * (b i).[j])). now field. }
  assert (Begins : forall j, (j < S k)%nat -> v.[j] = when (j = k) 1 0).
  { intros j Hj. unfold v. rewrite column_at by lia. cases; [subst; now field|].
    unfold rest at 1. rewrite (sum_single k _ j); [| lia |].
    - rewrite (proj2 (Hb j ltac:(lia))) by lia. entries. lra.
    - intros i Hi ?. rewrite (proj2 (Hb i Hi)) by lia. entries. lra. }
  exists (fun i => when (i = k) v (madd (mscale (- (b i).[k]) v) (b i))). intros i Hi.
  destruct (Nat.eq_dec i k) as [->|]; [now rewrite when_true | rewrite when_false by easy].
  destruct (Hb i) as [? Old]; [lia|]. split; [now apply span_combination|].
  intros j Hj. entries. rewrite Begins by easy.
  destruct (Nat.eq_dec j k) as [->|]; [|rewrite (Old j) by lia]; entries; ring.
Qed.

End Spans.

Theorem orthogonal_to_span : Fact.orthogonal_to_span.
Proof. intros setting r omega E. apply orthogonal_span. Qed.

Theorem spanning : Fact.spanning.
Proof.
  intros setting r E. revert E. generalize (1 + (n + r))%nat as m. intros m E. split.
  - intros All omega H. apply mat_eq. intros i j ? Hj. replace i with O by lia.
    specialize (H _ (All (e (Build_Index m j Hj)))). unfold number in H.
    rewrite times_basis in H by lia. now entries.
  - intros Only z. destruct (elimination E Only m (le_n _)) as [b Hb].
    eapply span_as; [apply (span_sum E m (fun i => z.[i]) b); intros; now apply Hb|].
    intros j Hj. rewrite column_at, (sum_single m _ j); auto.
    + rewrite (proj2 (Hb j Hj)) by easy. entries. ring.
    + intros i Hi ?. rewrite (proj2 (Hb i Hi)) by easy. entries. ring.
Qed.
