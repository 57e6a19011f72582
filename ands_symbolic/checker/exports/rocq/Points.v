(** * Independence from values at points *)

Fixpoint size (c : list R) : R := match c with [] => 0 | p :: c => Rabs p + size c end.

Lemma dot_small e v : every (fun q => Rabs q <= e) v ->
  forall c, Rabs (dot c v) <= e * size (firstn (length v) c).
Proof.
  induction v as [|q v IH]; intros H [|p c]; simpl; try (rewrite Rabs_R0; lra).
  destruct H as [H rest]. specialize (IH rest c). pose proof (Rabs_triang (p * q) (dot c v)) as T.
  rewrite Rabs_mult in T. pose proof (Rabs_pos p). nra.
Qed.

Fixpoint less_one (k : nat) (v : list R) : list R :=
  match v, k with
  | [], _ => []
  | q :: v, O => q - 1 :: v
  | q :: v, S k => q :: less_one k v
  end.

Lemma dot_less_one v : forall k c,
  (k < length (less_one k v))%nat -> dot c (less_one k v) = dot c v - nth k c 0.
Proof. induction v; intros [|k] [|p c]; simpl; intro; try lia; rewrite ?IHv by lia; ring. Qed.

(** M has the values at the points. If C M is near the identity, M sends only 0 to 0. *)
Theorem by_points g n rows points C e :
  let m := S (length rows) in
  let M := map (fun x => 1 :: values g rows x) points in
  INR m * e < 1 -> every (fun x => length x = n) points ->
  every (fun k => let v := less_one k (times m (nth k C []) M) in
                  length v = m /\ every (fun q => Rabs q <= e) v) (seq 0 m) ->
  independent g n rows.
Proof.
  intros m M small sized near c H. set (N := size (firstn m c)).
  assert (Z : every (fun row => dot c row = 0) M).
  { clear near. subst M. induction points; [easy|]. destruct sized. split; auto. }
  assert (B : forall k, (k < m)%nat -> Rabs (nth k c 0) <= e * N).
  { intros k Hk. assert (I : In k (seq 0 m)) by (apply in_seq; lia).
    induction (seq 0 m) as [|j l IH]; [easy|]. destruct near as [[E Q] rest], I as [-> | I]; auto.
    generalize (dot_small _ _ Q c).
    now rewrite dot_less_one, dot_times, E, Rminus_0_l, Rabs_Ropp by (auto; lia). }
  assert (T : forall d c b, (forall k, (k < d)%nat -> Rabs (nth k c 0) <= b) ->
    0 <= size (firstn d c) <= INR d * b).
  { induction d; intros c' b K; [simpl; lra|]. rewrite S_INR. pose proof (K O ltac:(lia)) as K0.
    pose proof (Rabs_pos (nth 0 c' 0)). pose proof (pos_INR d). destruct c'; simpl in *; [nra|].
    specialize (IHd c' b (fun k Hk => K (S k) ltac:(lia))). lra. }
  specialize (T m c _ B). fold N in T. assert (N0 : N = 0) by nra.
  intros k Hk. specialize (B k ltac:(lia)). rewrite N0 in B.
  apply NNPP. intros ?%Rabs_pos_lt. lra.
Qed.
