(** * From Lemma 4.3 to independence and minimality (Corollary 4.5) *)

(** One of the first m entries of a is not s times that of b. *)
Fixpoint differ (m : nat) (s : R) (a b : list R) : Prop :=
  match m with O => False | S m => hd 0 a - s * hd 0 b <> 0 \/ differ m s (tl a) (tl b) end.
Definition apart n a b := differ (S n) 1 a b /\ differ (S n) (-1) a b.
(** The hypotheses of Lemma 4.3: no function is constant, and no two agree up to sign. *)
Fixpoint distinct (n : nat) (rows : list (list R)) : Prop :=
  match rows with
  | [] => True
  | a :: rest => differ n 1 (tl a) [] /\ every (apart n a) rest /\ distinct n rest
  end.
Definition visible n := map (fun j => repeat 0 (S j) ++ [1]) (seq 0 n).
Definition like_tanh (g : R -> R) :=
  exists o h k, h <> 0 /\ k <> 0 /\ forall u, g u = o + h * tanh (k * u).

Lemma tanh_like_tanh : like_tanh tanh.
Proof. exists 0, 1, 1. repeat split; try lra. intro. rewrite !Rmult_1_l. ring. Qed.
Lemma sigmoid_like_tanh : like_tanh sigmoid.
Proof.
  exists (/ 2), (/ 2), (/ 2). repeat split; try lra.
  intro. rewrite (sigmoid_is u _ eq_refl). field.
Qed.

Lemma every_in {T} (P : T -> Prop) l : every P l <-> forall a, In a l -> P a.
Proof. induction l; simpl; [tauto|]. rewrite IHl. intuition (subst; auto). Qed.

Lemma nth_tl j (a : list R) : nth j (tl a) 0 = nth (S j) a 0.
Proof. now destruct a, j. Qed.
Lemma nth_none j : nth j [] 0 = 0.
Proof. now destruct j. Qed.

Lemma not_differ m s : forall a b,
  ~ differ m s a b <-> forall j, (j < m)%nat -> nth j a 0 = s * nth j b 0.
Proof.
  assert (head : forall a, hd 0 a = nth 0 a 0) by now intros [].
  induction m; intros a b; simpl; [split; [lia | tauto]|]. rewrite !head. split.
  - intros H [|j] ?; [apply NNPP; intro; apply H; left; lra|].
    rewrite <- !nth_tl. apply IHm; [tauto | lia].
  - intros H [D|D]; [apply D; rewrite H by lia; ring|].
    revert D. apply IHm. intros. rewrite !nth_tl. apply H. lia.
Qed.

Lemma not_apart n a b : ~ apart n a b <->
  exists s, (s = 1 \/ s = -1) /\ forall j, (j < S n)%nat -> nth j a 0 = s * nth j b 0.
Proof.
  split.
  - intros [H|H]%not_and_or; [exists 1 | exists (-1)]; split; auto; now apply not_differ.
  - intros (s & [-> | ->] & H%not_differ) [? ?]; auto.
Qed.

Lemma apart_through n a b c : ~ apart n a c -> ~ apart n b c -> ~ apart n a b.
Proof.
  rewrite !not_apart. intros (s & Hs & H) (t & Ht & K). exists (s * t). split; [nra|].
  intros. rewrite H, K by assumption. destruct Ht as [-> | ->]; ring.
Qed.

Lemma apart_sym n a b : apart n a b -> apart n b a.
Proof.
  intro H. apply NNPP. intro K. revert H. apply (apart_through n a b a); [|assumption].
  apply not_apart. exists 1. split; auto. intros. ring.
Qed.

Lemma distinct_nth n rows : distinct n rows -> forall k, (k < length rows)%nat ->
  differ n 1 (tl (nth k rows [])) [] /\
  forall j, (j < length rows)%nat -> j <> k -> apart n (nth k rows []) (nth j rows []).
Proof.
  induction rows as [|a rows IH]; simpl; [lia|]. rewrite every_in. intros (V & P & D) [|k] Hk.
  - split; auto. intros [|j] ? ?; [lia|]. apply P, nth_In. lia.
  - destruct (IH D k) as [? K]; [lia|]. split; auto.
    intros [|j] ? ?; [apply apart_sym, P, nth_In | apply K]; lia.
Qed.

Lemma pigeonhole n rows : distinct n rows -> forall others,
  (forall a, In a rows -> exists b, In b others /\ ~ apart n a b) ->
  (length rows <= length others)%nat.
Proof.
  induction rows as [|a rows IH]; simpl; [lia|]. rewrite every_in. intros (_ & P & D) others H.
  destruct (H a) as (b & (l & r & ->)%in_split & Hb); auto.
  enough (length rows <= length (l ++ r))%nat by (rewrite app_length in *; simpl; lia).
  apply IH; auto. intros c Hc. destruct (H c) as (d & Hd & Hcd); auto. exists d. split; auto.
  apply in_elt_inv in Hd as [-> | ?]; auto. destruct (apart_through n a c b); auto.
Qed.

Lemma total_plus d f h : sum_below d (fun k => f k + h k) = sum_below d f + sum_below d h.
Proof. induction d; simpl; lra. Qed.
Lemma total_scale d t f : sum_below d (fun k => t * f k) = t * sum_below d f.
Proof. induction d; simpl; rewrite ?IHd; ring. Qed.
Lemma total_ext d f h : (forall k, (k < d)%nat -> f k = h k) -> sum_below d f = sum_below d h.
Proof. induction d; simpl; intro H; [easy|]. rewrite IHd, H; auto. Qed.
Lemma total_first d f : sum_below (S d) f = f O + sum_below d (fun k => f (S k)).
Proof. induction d; simpl in *; lra. Qed.
Lemma total_none d f : sum_below d (fun k => 0 * f k) = 0.
Proof. rewrite total_scale. ring. Qed.
Lemma total_one d j f :
  (j < d)%nat -> sum_below d (fun k => (if Nat.eqb k j then 1 else 0) * f k) = f j.
Proof.
  induction d; simpl; [lia|]. intro. destruct (Nat.eqb_spec d j) as [-> | ?].
  - rewrite (total_ext _ _ (fun k => 0 * f k)), total_none; [ring|].
    intros. destruct (Nat.eqb_spec k j); [lia | easy].
  - rewrite IHd by lia. ring.
Qed.

Lemma dot_total x : forall a, dot a x = sum_below (length x) (fun j => nth j a 0 * nth j x 0).
Proof.
  induction x as [|q x IH]; intro a; [now destruct a|].
  cbn [length]. rewrite total_first. destruct a; simpl; [rewrite total_none | rewrite IH]; ring.
Qed.

Lemma nth_tabulated {T} (f : nat -> T) n j d : (j < n)%nat -> nth j (map f (seq 0 n)) d = f j.
Proof.
  intro. rewrite (nth_indep _ d (f O)), map_nth, seq_nth; auto. now rewrite map_length, seq_length.
Qed.

Lemma units_values g rows x : units g rows x = 1 :: values g (visible (length x) ++ rows) x.
Proof.
  unfold units, values, visible. rewrite map_app, map_map. do 2 f_equal.
  apply (nth_ext _ _ (g 0) 0); rewrite !map_length, ?seq_length; [easy|]. intros j Hj.
  rewrite map_nth, nth_tabulated by easy. f_equal. simpl. clear Hj. revert x.
  induction j; intros [|q x]; simpl; rewrite ?IHj; ring.
Qed.

Section Span.
  Variables (g : R -> R) (n : nat).
  Hypothesis form : like_tanh g.
  Let unit_of a x := g (dot a (1 :: x)).

  (** The combinations of affine functions and of the units whose rows satisfy P. *)
  Inductive span (P : list R -> Prop) : (list R -> R) -> Prop :=
  | span_affine c l : span P (fun x => c + dot l x)
  | span_unit a : P a -> span P (unit_of a)
  | span_sum s t f h e : span P f -> span P h ->
      (forall x, length x = n -> e x = s * f x + t * h x) -> span P e.

  Lemma span_like P c t f e :
    span P f -> (forall x, length x = n -> e x = c + t * f x) -> span P e.
  Proof.
    intros F E. apply (span_sum P 1 t _ _ _ (span_affine P c []) F). intros. rewrite E by easy. simpl. ring.
  Qed.

  Lemma span_through (P Q : list R -> Prop) f :
    span P f -> (forall a, P a -> span Q (unit_of a)) -> span Q f.
  Proof. induction 1; intro; eauto using span. Qed.

  Lemma span_finite P f : span P f -> exists rows, (forall a, In a rows -> P a) /\
    span (fun a => In a rows) f.
  Proof.
    induction 1 as [c l | a | s t f h e _ (r & Pr & F) _ (q & Pq & H) E].
    - exists []. split; [easy | constructor].
    - exists [a]. split; [now intros b [<- | []] | constructor; now left].
    - exists (r ++ q). split; [intros a [?|?]%in_app_or; auto|].
      apply (span_sum _ s t f h); auto; eapply span_through; eauto;
        intros; constructor; apply in_or_app; auto.
  Qed.

  Lemma dot_scaled s a b x : length x = n ->
    (forall j, (j < S n)%nat -> nth j a 0 = s * nth j b 0) -> dot a (1 :: x) = s * dot b (1 :: x).
  Proof.
    intros <- H. rewrite !dot_total, <- total_scale. apply total_ext. intros. rewrite H; auto. ring.
  Qed.

  (** Operations 2 to 4: constant and repeated units can be left out. *)
  Lemma pruned rows : exists kept, distinct n kept /\ incl kept rows /\
    forall a, In a rows -> span (fun b => In b kept) (unit_of a).
  Proof.
    induction rows as [|a rows (kept & D & K & H)]; [now exists []|].
    destruct (classic (span (fun b => In b kept) (unit_of a))) as [?|new].
    { exists kept. repeat split; auto using incl_tl. intros b [<- | ?]; auto. }
    exists (a :: kept). repeat split; auto.
    - apply NNPP. rewrite not_differ. intro flat. apply new.
      apply (span_like _ (g (nth 0 a 0)) 0 _ _ (span_affine _ 0 [])). intros x Hx. unfold unit_of.
      rewrite (dot_scaled 1 a [nth 0 a 0]); auto.
      + replace (1 * _) with (nth 0 a 0) by (simpl; ring). ring.
      + intros [|j] ?; [simpl; ring|]. rewrite <- nth_tl. apply flat. lia.
    - apply every_in. intros b Hb. apply NNPP. intros (s & Hs & E)%not_apart. apply new.
      destruct form as (o & h & k & _ & _ & G).
      apply (span_like _ (o - s * o) s (unit_of b)); [now constructor|]. intros. unfold unit_of.
      rewrite (dot_scaled s a b), !G by assumption. set (u := dot b _).
      destruct Hs as [-> | ->]; [rewrite (Rmult_1_l u)|
        rewrite (odd_opposite tanh tanh_odd (k * (-1 * u)) (k * u)) by ring]; ring.
    - intros b [<- | ?]; simpl; auto.
    - intros b [<- | Hb]; [constructor; now left|].
      apply (span_through _ _ _ (H b Hb)). intros. constructor. now right.
  Qed.

  Let point (y : nat -> R) := map y (seq 0 n).
  Lemma point_length y : length (point y) = n.
  Proof. unfold point. now rewrite map_length, seq_length. Qed.
  Lemma dot_point a y : dot a (point y) = inner n (fun j => nth j a 0) y.
  Proof.
    rewrite dot_total, point_length. apply total_ext. intros. unfold point.
    now rewrite nth_tabulated.
  Qed.

  Lemma coefficients rows f : span (fun a => In a rows) f -> exists c0 l c, forall y,
    f (point y) = c0 + inner n l y +
      sum_below (length rows) (fun k => c k * unit_of (nth k rows []) (point y)).
  Proof.
    induction 1 as [c l | a Ha | s t f h e _ (c0 & l & c & F) _ (d0 & m & d & H) E].
    - exists c, (fun j => nth j l 0), (fun _ => 0). intro. rewrite total_none, dot_point. ring.
    - destruct (In_nth _ _ [] Ha) as (j & Hj & <-).
      exists 0, (fun _ => 0), (fun k => if Nat.eqb k j then 1 else 0). intro. unfold inner.
      rewrite total_none, total_one by easy. ring.
    - exists (s * c0 + t * d0), (fun j => s * l j + t * m j), (fun k => s * c k + t * d k). intro.
      assert (linear : forall N p q u, sum_below N (fun k => (s * p k + t * q k) * u k) =
        s * sum_below N (fun k => p k * u k) + t * sum_below N (fun k => q k * u k)).
      { induction N; intros; simpl; rewrite ?IHN; ring. }
      rewrite E, F, H by apply point_length. unfold inner. rewrite !linear. ring.
  Qed.

  (** Lemma 4.3: a unit is no combination of affine functions and of other units. *)
  Lemma isolated a : differ n 1 (tl a) [] -> ~ span (apart n a) (unit_of a).
  Proof.
    intros varies (all & P & H)%span_finite. destruct (pruned all) as (kept & D & K & Hk).
    destruct (coefficients kept _ (span_through _ _ _ H Hk)) as (c0 & l & c & E).
    assert (D' : distinct n (a :: kept)) by (repeat split; auto; apply every_in; auto).
    destruct form as (o & h & k & h0 & k0 & G).
    pose (row j := nth j (a :: kept) []). pose (w j := match j with O => -1 | S j => c j end).
    destruct (sussmann n (S (length kept)) (fun j i => k * nth (S i) (row j) 0)
      (fun j => k * nth 0 (row j) 0) (fun j => h * w j) l
      (c0 + o * sum_below (S (length kept)) w)) as (_ & _ & Z).
    - intros j Hj flat. destruct (distinct_nth n _ D' j Hj) as [V _]. revert V. apply not_differ.
      intros i Hi. rewrite nth_tl, nth_none. specialize (flat i Hi). fold (row j). nra.
    - intros i j s Hi Hj Hij Hs [B E']. destruct (distinct_nth n _ D' i Hi) as [_ V].
      generalize (V j Hj (not_eq_sym Hij)). apply not_apart. exists s. split; auto.
      fold (row i) (row j). intros [|p] ?; apply (Rmult_eq_reg_l k); auto;
        [rewrite B | rewrite E' by lia]; ring.
    - intro y.
      enough (o * sum_below (S (length kept)) w + sum_below (S (length kept))
        (fun j => h * w j * tanh (k * nth 0 (row j) 0 + inner n (fun i => k * nth (S i) (row j) 0) y))
        = sum_below (S (length kept)) (fun j => w j * unit_of (row j) (point y))) as Q.
      { rewrite (total_first _ (fun j => w j * unit_of _ _)) in Q. specialize (E y).
        cbn [w row nth] in Q, E |- *. lra. }
      rewrite <- total_scale, <- total_plus. apply total_ext. intros j _. unfold unit_of. rewrite G.
      replace (k * dot _ _) with
        (k * nth 0 (row j) 0 + inner n (fun i => k * nth (S i) (row j) 0) y); [ring|].
      unfold inner. rewrite (total_ext _ _ (fun i => k * (nth i (tl (row j)) 0 * y i)))
        by (intros; rewrite nth_tl; ring).
      rewrite total_scale. fold (inner n (fun i => nth i (tl (row j)) 0) y). rewrite <- dot_point.
      destruct (row j); simpl; ring.
    - specialize (Z O ltac:(lia)). simpl in Z. lra.
  Qed.

  Lemma span_values (P : list R -> Prop) rows : (forall a, In a rows -> P a) ->
    forall w, span P (fun x => dot w (values g rows x)).
  Proof.
    induction rows as [|a rows IH]; intros H [|c w];
      try (apply (span_like _ 0 0 _ _ (span_affine _ 0 [])); intros; simpl; ring).
    apply (span_sum _ c 1 (unit_of a) (fun x => dot w (values g rows x)));
      [constructor | apply IH | intros; unfold unit_of; simpl; ring]; simpl in H; auto.
  Qed.

  Lemma span_others rows : distinct n rows -> forall k w, (k < length rows)%nat ->
    span (apart n (nth k rows []))
      (fun x => dot w (values g rows x) - nth k w 0 * unit_of (nth k rows []) x).
  Proof.
    induction rows as [|a rows IH]; [simpl; lia|]. intros (_ & P & D) k [|c w] Hk.
    { apply (span_like _ 0 0 _ _ (span_affine _ 0 [])). intros. rewrite nth_none. simpl. ring. }
    rewrite every_in in P. destruct k as [|k]; simpl in Hk; cbn [nth].
    - apply (span_like _ 0 1 _ _ (span_values _ rows P w)). intros. unfold unit_of. simpl. ring.
    - eapply (span_sum _ c 1 (unit_of a)); [| apply (IH D k w); lia |].
      + constructor. apply apart_sym, P, nth_In. lia.
      + intros. unfold unit_of. simpl. ring.
  Qed.

  Lemma needed rows k w : distinct n rows -> (k < length rows)%nat ->
    span (apart n (nth k rows [])) (fun x => dot w (values g rows x)) -> nth k w 0 = 0.
  Proof.
    intros D Hk H. apply NNPP. intro. apply (isolated (nth k rows [])); [now apply distinct_nth|].
    apply (span_sum _ (/ nth k w 0) (- / nth k w 0) _ _ _ H (span_others rows D k w Hk)).
    intros. now field.
  Qed.

  Lemma dot_head w v : dot w (1 :: v) = nth 0 w 0 + dot (tl w) v.
  Proof. destruct w; simpl; ring. Qed.

  Theorem distinct_independent rows : distinct n rows -> independent g n rows.
  Proof.
    intros D c H.
    assert (Z : forall k, (k < length rows)%nat -> nth k (tl c) 0 = 0).
    { intros k Hk. apply (needed rows); auto.
      apply (span_like _ (- nth 0 c 0) 0 _ _ (span_affine _ 0 [])). intros x Hx.
      specialize (H x Hx). rewrite dot_head in H. lra. }
    intros [|k] Hk; [|rewrite <- nth_tl; auto].
    specialize (H _ (point_length (fun _ => 0))). rewrite dot_head, dot_total in H.
    erewrite total_ext, (total_none _ (fun _ => 0)) in H; [lra|].
    unfold values. rewrite map_length. intros. cbv beta. rewrite Z by easy. ring.
  Qed.

  Theorem irreducible_minimal mu :
    length (L mu) = n -> every (fun w => differ n 1 w []) (outgoing n mu) ->
    distinct n (visible n ++ A mu) -> minimal g n mu.
  Proof.
    intros size sends D nu same. apply (pigeonhole n).
    { revert D. generalize (visible n). induction l; simpl; tauto. }
    intros a (k & Hk & <-)%(In_nth _ _ []). apply NNPP. intro alone.
    assert (V : length (visible n) = n) by (unfold visible; now rewrite map_length, seq_length).
    assert (place : (n + k < length (visible n ++ A mu))%nat) by (rewrite app_length; lia).
    assert (row : nth (n + k) (visible n ++ A mu) [] = nth k (A mu) []).
    { rewrite <- V at 1. apply app_nth2_plus. }
    assert (size' : length (L nu) = n).
    { generalize (f_equal (@length R) (same _ (point_length (fun _ => 0)))).
      unfold vector_field. rewrite !map_length, !seq_length. lia. }
    rewrite every_in in sends. unfold outgoing in sends.
    generalize (sends _ (in_map _ _ k (proj2 (in_seq _ 0 k) (conj (Nat.le_0_l k) Hk)))).
    apply not_differ. intros i Hi. rewrite nth_none, Rmult_0_r.
    etransitivity; [apply (map_nth (fun w => nth (S (n + k)) w 0) _ [])|]. rewrite <- nth_tl.
    apply (needed _ _ _ D place). rewrite row.
    set (w := nth i (Wv mu) []). set (w' := nth i (Wv nu) []).
    eapply (span_sum _ 1 1 _ (fun x => dot (tl w') (values g (visible n ++ A nu) x))).
    - apply (span_sum _ 1 (-1) _ _
        (fun x => nth 0 w' 0 + dot (nth i (L nu) []) x - (nth 0 w 0 + dot (nth i (L mu) []) x))
        (span_affine _ (nth 0 w' 0) (nth i (L nu) [])) (span_affine _ (nth 0 w 0) (nth i (L mu) []))).
      intros. ring.
    - apply span_values. intros b [(j & Hj & <-)%(In_nth _ _ []) | Hb]%in_app_or.
      + rewrite <- row, <- (app_nth1 _ (A mu) _ Hj). apply (distinct_nth n _ D _ place); lia.
      + apply NNPP. intro. apply alone. eauto.
    - intros x Hx. generalize (f_equal (fun v => nth i v 0) (same x Hx)). unfold vector_field.
      rewrite !nth_tabulated, !units_values, !dot_head, Hx by lia. fold w w'. lra.
  Qed.
End Span.

(** Rows that agree up to sign have products with a column p that agree up to sign. So an integer
    near each product tells the rows apart, and only the integers are compared in pairs. *)
Fixpoint labelled (n : nat) (p : list R) (rows : list (list R)) (labels : list Z) : Prop :=
  match rows, labels with
  | [], _ => True
  | a :: rows, k :: labels =>
      (differ n 1 (tl a) [] /\ -1 <= dot a p - IZR k <= 1) /\ labelled n p rows labels
  | _, [] => False
  end.
Fixpoint spread (labels : list Z) : bool :=
  match labels with
  | [] => true
  | k :: rest => forallb (fun l => 2 <? Z.abs (Z.abs k - Z.abs l))%Z rest && spread rest
  end.

Lemma by_labels n p rows : forall labels,
  length p = S n -> spread labels = true -> labelled n p rows labels -> distinct n rows.
Proof.
  induction rows as [|a rows IH]; [easy|]. intros [|k labels] size; [easy|].
  intros [far ?]%andb_prop [[? K] rest]. repeat split; eauto. clear - size far K rest.
  revert labels far rest. induction rows as [|b rows IH]; [easy|]. intros [|l labels]; [easy|].
  intros [far%Z.ltb_lt ?]%andb_prop [[_ ?] ?]. split; [|eauto].
  apply NNPP. intros (s & Hs & E)%not_apart.
  assert (dot a p = s * dot b p).
  { rewrite !dot_total, <- total_scale, size. apply total_ext. intros. rewrite E by easy. ring. }
  enough (-2 <= k - l <= 2 \/ -2 <= k + l <= 2)%Z by lia.
  destruct Hs; subst s; [left | right]; split; apply le_IZR; rewrite ?minus_IZR, ?plus_IZR; lra.
Qed.

Ltac conditions := cbv [labelled differ visible hd tl]; expand.
