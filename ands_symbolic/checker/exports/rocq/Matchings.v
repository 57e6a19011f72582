(** * A change matches the units of two normal forms *)

(** M (1, x) + W tanh(rows (1, x)). *)
Definition normal_form (M W rows : list (list R)) (x : list R) : list R :=
  added (image M (1 :: x)) (image W (values tanh rows x)).
Definition irreducible n W rows : Prop :=
  distinct n rows /\
  every (fun j => differ n 1 (map (fun w => nth j w 0) W) []) (seq 0 (length rows)).
(** The affine function a of y = C (1, x), as a function of x. *)
Definition pulled (C : list (list R)) (a : list R) : list R := times 0 a ([1] :: C).
(** Row i of s P rows. *)
Definition sent (C : list (list R)) s rows i : list R := scaled s (times 0 (tl (nth i C [])) rows).

(** An equation is a number that must be 0. *)
Definition zeros (es : list R) : Prop := forall e, In e es -> e = 0.
Definition gaps m (a b : list R) : list R := map (fun j => nth j a 0 - nth j b 0) (seq 0 m).
Definition row_gaps n (a b : nat -> list R) := flat_map (fun i => gaps (S n) (a i) (b i)) (seq 0 n).
Definition inverse_equations n C D :=
  row_gaps n (fun i => pulled C (nth i D [])) (fun i => repeat 0 (S i) ++ [1]).
Definition first_equations n C D s M M' :=
  inverse_equations n C D ++ inverse_equations n D C ++
  row_gaps n (fun i => pulled C (nth i M' [])) (sent C s M).
(** Unit j of the first form is e times unit k of the second. *)
Definition unit_equations n C s W rows W' rows' j k e :=
  gaps (S n) (pulled C (nth k rows' [])) (scaled e (nth j rows [])) ++
  map (fun i => nth k (nth i W' []) 0 - e * nth j (sent C s W i) 0) (seq 0 n).

Lemma dot_added x : forall a b, dot (added a b) x = dot a x + dot b x.
Proof. induction x; intros [|p a'] [|q b]; simpl; rewrite ?IHx; ring. Qed.
Lemma dot_comm a : forall b, dot a b = dot b a.
Proof. induction a; intros []; simpl; rewrite ?IHa; ring. Qed.
Lemma dot_multiple s a : forall x, dot (scaled s a) x = s * dot a x.
Proof. induction a; intros []; simpl; rewrite ?IHa; ring. Qed.
Lemma dot_product x v : forall rows, dot (times 0 v rows) x = dot v (image rows x).
Proof.
  induction v as [|c v IH]; intros [|a rows]; simpl; auto.
  now rewrite <- IH, <- dot_multiple, dot_added.
Qed.
Lemma dot_pulled C a x : dot (pulled C a) (1 :: x) = dot a (1 :: image C (1 :: x)).
Proof. unfold pulled. rewrite dot_product. simpl. do 2 f_equal. ring. Qed.
Lemma nth_image rows v i : nth i (image rows v) 0 = dot (nth i rows []) v.
Proof. exact (map_nth (fun a => dot a v) rows [] i). Qed.
Lemma nth_scaled s v : forall i, nth i (scaled s v) 0 = s * nth i v 0.
Proof. induction v; intros []; simpl; auto; ring. Qed.
Lemma nth_added i : forall a b, nth i (added a b) 0 = nth i a 0 + nth i b 0.
Proof. induction i; intros [] []; simpl; auto; ring. Qed.
Lemma moved_length n P q x : length (moved n P q x) = n.
Proof. unfold moved, image, table. now rewrite !map_length, seq_length. Qed.
Lemma zeros_app es fs : zeros es -> zeros fs -> zeros (es ++ fs).
Proof. intros ? ? e [?|?]%in_app_or; auto. Qed.

Section Sums.
  Variable n : nat.
  Definition same (e : R) a b := forall x, length x = n -> dot a (1 :: x) = e * dot b (1 :: x).

  Lemma same_entries e a b : same e a b -> forall j, (j < S n)%nat -> nth j a 0 = e * nth j b 0.
  Proof.
    intro H.
    assert (at_point : forall y, nth 0 a 0 + sum_below n (fun i => y i * nth (S i) a 0) =
      e * (nth 0 b 0 + sum_below n (fun i => y i * nth (S i) b 0))).
    { intro y. generalize (H _ (point_length n y)). rewrite !dot_head, !dot_point. unfold inner.
      rewrite !(total_ext n (fun i => nth i (tl _) 0 * y i) _
        (fun i _ => eq_trans (Rmult_comm _ _) (f_equal (Rmult (y i)) (nth_tl i _)))). easy. }
    pose proof (at_point (fun _ => 0)) as Z. rewrite !total_none in Z. intros [|j] ?; [lra|].
    specialize (at_point (fun i => if Nat.eqb i j then 1 else 0)).
    cbv beta in at_point. rewrite !(total_one n j (fun i => nth (S i) _ 0)) in at_point by lia. lra.
  Qed.

  Lemma alike a b : ~ apart n a b <-> exists e, (e = 1 \/ e = -1) /\ same e a b.
  Proof.
    rewrite not_apart. split; intros (e & He & H); exists e; split; auto using same_entries.
    intros x Hx. now apply (dot_scaled n).
  Qed.

  Lemma same_unit e a b x : e = 1 \/ e = -1 -> same e a b -> length x = n ->
    tanh (dot a (1 :: x)) = e * tanh (dot b (1 :: x)).
  Proof.
    intros He H Hx. rewrite H by easy. set (u := dot b _). destruct He as [-> | ->].
    - now rewrite !Rmult_1_l.
    - rewrite (odd_opposite tanh tanh_odd (-1 * u) u); ring.
  Qed.

  Lemma same_gaps e a b : same e a b -> zeros (gaps (S n) a (scaled e b)).
  Proof.
    intros H ? (j & <- & ?%in_seq)%in_map_iff. rewrite nth_scaled, (same_entries e a b H) by lia. ring.
  Qed.

  Lemma same_rows a b : (forall i x, (i < n)%nat -> length x = n ->
    dot (a i) (1 :: x) = dot (b i) (1 :: x)) -> zeros (row_gaps n a b).
  Proof.
    intros H ? (i & ?%in_seq & (j & <- & ?%in_seq)%in_map_iff)%in_flat_map.
    rewrite (same_entries 1 (a i) (b i)); [ring | | lia]. intros x ?. rewrite H by (easy || lia). ring.
  Qed.

  Lemma one_more b t rows : In b rows -> forall c, exists d, forall x,
    dot d (values tanh rows x) = t * tanh (dot b (1 :: x)) + dot c (values tanh rows x).
  Proof.
    induction rows as [|a rows IH]; [easy|]. intros [-> | H] c.
    - exists (t + hd 0 c :: tl c). intro. destruct c; simpl; ring.
    - destruct (IH H (tl c)) as [d E]. exists (hd 0 c :: d). intro x.
      specialize (E x). destruct c; simpl in *; lra.
  Qed.

  (** Like units can be collected, and leave no constant behind. *)
  Lemma collected rows : distinct n rows -> forall c kept d, distinct n kept ->
    exists all w, distinct n all /\ forall x, length x = n ->
    dot w (values tanh all x) = dot c (values tanh rows x) + dot d (values tanh kept x).
  Proof.
    induction rows as [|a rows IH]; intros D [|t c] kept d K;
      try (exists kept, d; split; [easy | intros; simpl; ring]).
    destruct D as (V & _ & D), (IH D c kept d K) as (all & w & F & E).
    destruct (classic (exists b, In b all /\ ~ apart n a b)) as [(b & I & (e & He & H)%alike) | new].
    - destruct (one_more b (t * e) all I w) as [v G]. exists all, v. split; [easy|]. intros x Hx.
      unfold values at 2. cbn [map dot]. fold (values tanh rows x).
      rewrite G, E, (same_unit e a b) by easy. ring.
    - exists (a :: all), (t :: w). split.
      + repeat split; auto. apply every_in. intros b ?. apply NNPP. eauto.
      + intros x Hx. specialize (E x Hx). unfold values in *. cbn [map dot]. lra.
  Qed.

  Lemma no_affine_part rows l w : distinct n rows ->
    (forall x, length x = n -> dot l (1 :: x) + dot w (values tanh rows x) = 0) ->
    forall x, length x = n -> dot l (1 :: x) = 0.
  Proof.
    intros D H x Hx. generalize (H x Hx). rewrite (dot_total (values _ _ _)).
    erewrite total_ext, (total_none _ (fun _ => 0)); [lra|].
    unfold values at 1. rewrite map_length. intros k Hk. cbv beta.
    rewrite (needed tanh n tanh_like_tanh rows k w D Hk); [ring|].
    apply (span_like _ _ _ 0 (-1) _ _ (span_affine _ _ _ (nth 0 l 0) (tl l))).
    intros y Hy. generalize (H y Hy). rewrite dot_head. lra.
  Qed.

  Variables (rows rows' : list (list R)) (l w l' w' : list R).
  Hypotheses (D : distinct n rows) (D' : distinct n rows').
  Hypothesis equal : forall x, length x = n ->
    dot l' (1 :: x) + dot w' (values tanh rows' x) = dot l (1 :: x) + dot w (values tanh rows x).

  Lemma affine_parts x : length x = n -> dot l' (1 :: x) = dot l (1 :: x).
  Proof.
    intro Hx. destruct (collected rows D (scaled (-1) w) rows' w' D') as (all & v & F & E).
    enough (Z : dot (added l' (scaled (-1) l)) (1 :: x) = 0)
      by (rewrite dot_added, dot_multiple in Z; lra).
    apply (no_affine_part all _ v F); [|easy]. intros y Hy.
    rewrite E, dot_added, !dot_multiple by easy. generalize (equal y Hy). lra.
  Qed.

  Lemma lone_unit j : (j < length rows)%nat ->
    (forall b, In b rows' -> apart n (nth j rows []) b) -> nth j w 0 = 0.
  Proof.
    intros Hj H. apply (needed tanh n tanh_like_tanh rows j w D Hj).
    apply (span_like _ _ _ 0 1 _ _ (span_values _ _ _ rows' H w')).
    intros x Hx. generalize (equal x Hx) (affine_parts x Hx). lra.
  Qed.

  Lemma shared_unit j k e : (j < length rows)%nat -> (k < length rows')%nat -> e = 1 \/ e = -1 ->
    same e (nth k rows' []) (nth j rows []) -> nth k w' 0 - e * nth j w 0 = 0.
  Proof.
    intros Hj Hk He H. enough (e * nth k w' 0 - nth j w 0 = 0) by (destruct He; subst e; lra).
    apply NNPP. intro gap. apply (isolated tanh n tanh_like_tanh (nth j rows []));
      [now apply distinct_nth|].
    eapply (span_sum _ _ _ (/ (e * nth k w' 0 - nth j w 0)) (- / (e * nth k w' 0 - nth j w 0))).
    - apply (span_others tanh n rows D j w Hj).
    - apply (span_through _ _ _ _ _ (span_others tanh n rows' D' k w' Hk)). intros a Ha.
      constructor. apply NNPP. intro N. revert Ha. apply (apart_through n _ _ (nth j rows [])).
      + apply alike. eauto.
      + intro. now apply N, apart_sym.
    - intros x Hx. cbv beta. rewrite (same_unit e _ _ x He H Hx).
      replace (dot w' _) with (dot w (values tanh rows x))
        by (generalize (equal x Hx) (affine_parts x Hx); lra).
      now field.
  Qed.
End Sums.

Lemma inverse_holds n P q Q p :
  undoes n Q p P q -> zeros (inverse_equations n (table n P q) (table n Q p)).
Proof.
  intro H. apply same_rows. intros i x _ Hx. rewrite dot_pulled, <- nth_image.
  change (nth i (moved n Q p (moved n P q x)) 0 = 0 * 1 + dot (repeat 0 i ++ [1]) x).
  rewrite H by easy. clear. revert x. induction i; intros []; simpl; rewrite ?IHi; ring.
Qed.

Lemma pulled_distinct n P q Q p rows :
  undoes n P q Q p -> distinct n rows -> distinct n (map (pulled (table n P q)) rows).
Proof.
  intro U.
  assert (back : forall a y, length y = n ->
    dot a (1 :: y) = dot (pulled (table n P q) a) (1 :: moved n Q p y)).
  { intros a y Hy. rewrite dot_pulled. now rewrite <- (U y Hy) at 1. }
  induction rows as [|a rows IH]; [easy|]. intros (V & F & D). repeat split; auto.
  - apply NNPP. rewrite not_differ. intro flat. revert V. apply not_differ. intros j ?.
    rewrite nth_tl. apply (same_entries n 1 a [nth 0 (pulled (table n P q) a) 0]) with (j := S j); [|lia].
    intros y Hy. rewrite (back a y Hy), (dot_scaled n 1 _ [nth 0 (pulled (table n P q) a) 0]);
      [easy | apply moved_length |].
    intros [|i] ?; [cbn [nth]; ring|]. rewrite <- nth_tl. apply flat. lia.
  - rewrite every_in in *. intros ? (b & <- & Hb%F)%in_map_iff. apply NNPP.
    intros (e & He & H)%alike. revert Hb. apply alike. exists e. split; [easy|].
    intros y Hy. rewrite (back a), (back b) by easy. apply H, moved_length.
Qed.

Theorem matching n M W rows M' W' rows' X Y P q s :
  (forall x, length x = n -> X x = normal_form M W rows x) ->
  (forall x, length x = n -> Y x = normal_form M' W' rows' x) ->
  irreducible n W rows -> irreducible n W' rows' -> length W = n -> carries n P q s X Y ->
  length rows = length rows' /\
  (exists Q p, zeros (first_equations n (table n P q) (table n Q p) s M M')) /\
  forall j, (j < length rows)%nat -> exists k e, (k < length rows')%nat /\ (e = 1 \/ e = -1) /\
    zeros (unit_equations n (table n P q) s W rows W' rows' j k e).
Proof.
  intros FX FY [D Z] [D' Z'] size (positive & (Q & p & U & U') & H).
  apply (pulled_distinct n P q Q p _ U') in D'. set (C := table n P q) in *.
  set (back := map (pulled C) rows') in *. rewrite every_in in Z, Z'.
  assert (count : length back = length rows') by apply map_length.
  assert (row : forall k, nth k back [] = pulled C (nth k rows' [])) by exact (map_nth _ rows' []).
  assert (E : forall i x, length x = n ->
    dot (pulled C (nth i M' [])) (1 :: x) + dot (nth i W' []) (values tanh back x) =
    dot (sent C s M i) (1 :: x) + dot (sent C s W i) (values tanh rows x)).
  { intros i x Hx. generalize (f_equal (fun v => nth i v 0) (H x Hx)).
    rewrite FX, FY by auto using moved_length. unfold normal_form, pushed, moved, sent. fold C.
    rewrite nth_added, nth_scaled, !nth_image, dot_pulled, !dot_multiple, !dot_product.
    replace (values tanh back x) with (values tanh rows' (image C (1 :: x)))
      by (unfold values, back; rewrite map_map; apply map_ext; intro; now rewrite dot_pulled).
    intros ->. destruct (nth i C []) as [|c v]; cbn [dot tl]; [ring|].
    rewrite !(dot_comm v), dot_added. ring. }
  assert (column : forall V j i, nth i (map (fun w => nth j w 0) V) 0 = nth j (nth i V []) 0).
  { intros. rewrite <- (map_nth (fun w => nth j w 0)). now rewrite nth_none. }
  assert (partner : forall j, (j < length rows)%nat ->
    exists b, In b back /\ ~ apart n (nth j rows []) b).
  { intros j Hj. apply NNPP. intro alone. generalize (Z j ltac:(apply in_seq; lia)).
    set (w := map _ W). set (o := map origin (seq 0 n)).
    assert (size_w : length w = n) by (unfold w; now rewrite map_length).
    assert (size_o : length o = n) by apply point_length.
    assert (no_o : forall i, nth i o 0 = 0) by exact (map_nth origin _ O).
    assert (G : moved n P q w = moved n P q o).
    { apply (nth_ext _ _ 0 0); rewrite !moved_length; [easy|]. intros i _. unfold moved. fold C.
      assert (N : nth j (sent C s W i) 0 = 0).
      { apply (lone_unit n _ _ _ _ _ _ D D' (E i) j Hj). intros. apply NNPP. eauto. }
      rewrite !nth_image, !dot_head, (dot_total o), (total_ext _ _ (fun k => 0 * 0)),
        (total_none _ (fun _ => 0)) by (intros; rewrite no_o; ring).
      unfold sent in N. rewrite nth_scaled in N. set (v := tl _) in *.
      enough (nth j (times 0 v W) 0 = dot v w) by nra. unfold w. generalize v W. clear.
      induction v as [|c v IH]; intros [|a W]; try apply nth_none.
      cbn [times map dot]. now rewrite nth_added, IH, <- nth_scaled. }
    apply not_differ. intros i _. rewrite <- (U w), G, U, no_o, nth_none by easy. ring. }
  split; [|split].
  - rewrite <- count. apply Nat.le_antisymm; apply (pigeonhole n); auto;
      intros ? (k & Hk & <-)%(In_nth _ _ []); auto.
    apply NNPP. intro alone. generalize (Z' k ltac:(apply in_seq; lia)). apply not_differ.
    intros i _. rewrite column, nth_none, Rmult_0_r.
    apply (lone_unit n _ _ _ _ _ _ D' D (fun x Hx => eq_sym (E i x Hx)) k Hk).
    intros. apply NNPP. eauto.
  - exists Q, p. apply (zeros_app _ _ (inverse_holds n P q Q p U)).
    apply (zeros_app _ _ (inverse_holds n Q p P q U')).
    apply same_rows. intros i x _. apply (affine_parts n _ _ _ _ _ _ D D' (E i)).
  - intros j Hj. destruct (partner j Hj) as (? & (k & Hk & <-)%(In_nth _ _ []) & N).
    assert (N' : ~ apart n (nth k back []) (nth j rows [])) by (intro; now apply N, apart_sym).
    apply alike in N' as (e & He & S). exists k, e. repeat split; [lia | easy |]. apply zeros_app.
    + rewrite <- row. now apply same_gaps.
    + intros ? (i & <- & _)%in_map_iff. now apply (shared_unit n _ _ _ _ _ _ D D' (E i)).
Qed.

(** * Proofs by cases on the matching. Each case ends in a sum of multiples of its equations. *)

Fixpoint combination (es : list R) (terms : list (nat * R)) : R :=
  match terms with [] => 0 | (k, m) :: terms => m * nth k es 0 + combination es terms end.
Definition term (k : nat) (m : R) := (k, m).

Lemma by_combination terms v es : zeros es -> combination es terms = v -> v = 0.
Proof.
  intros Z <-. induction terms as [|[k m] terms IH]; [easy|]. simpl. rewrite IH.
  destruct (nth_in_or_default k es 0) as [->%Z | ->]; ring.
Qed.

Lemma by_cases (equations : nat -> R -> list R) r es :
  (exists k e, (k < r)%nat /\ (e = 1 \/ e = -1) /\ zeros (equations k e)) ->
  every (fun k => ~ zeros (es ++ equations k 1) /\ ~ zeros (es ++ equations k (-1))) (seq 0 r) ->
  ~ zeros es.
Proof.
  rewrite every_in. intros (k & e & Hk & He & E) H Z. destruct (H k); [apply in_seq; lia|].
  destruct He; subst e; auto using zeros_app.
Qed.

Lemma one_speed d s t : 0 < s -> 0 < t -> s ^ S d - t ^ S d = 0 -> s = t.
Proof.
  assert (rises : forall u v, 0 < u < v -> u ^ S d < v ^ S d).
  { intros u v ?. induction d; [simpl; lra|]. pose proof (pow_lt u (S d)). simpl in *. nra. }
  intros. pose proof (rises s t). pose proof (rises t s). lra.
Qed.

Lemma no_speed d s t : 0 < s -> t <= 0 -> s ^ d - t <> 0.
Proof. intro. pose proof (pow_lt s d). lra. Qed.

Ltac cases known :=
  cbv [every]; match goal with |- context [seq 0 ?r] =>
    let all := eval lazy in (seq 0 r) in change (seq 0 r) with all end;
  cbv beta iota; repeat match goal with |- _ /\ _ => split | |- True => exact I end; intro known.
Ltac write_equations :=
  lazy [combination term first_equations inverse_equations unit_equations row_gaps gaps pulled sent
        table scaled identity origin times added flat_map map app nth seq tl repeat Nat.eqb].
