(* Maps between finite sets of labels, and sums over labels. *)
From Ands Require Export Labels.
Local Open Scope Z_scope.

Ltac labels := unfold upto, skip, unskip in *; cases; lia.

Lemma skip_unskip l k : k <> l -> skip l (unskip l k) = k.
Proof. unfold skip, unskip, when; destruct (decide (k < l)); cases; lia. Qed.

(* A one-to-one map that misses l needs one place fewer. *)
Lemma closing_up sigma d d' l :
  upto l d' -> into sigma d d' -> one_to_one sigma d -> (forall k, upto k d -> sigma k <> l) ->
  into (fun k => unskip l (sigma k)) d (d' - 1) /\ one_to_one (fun k => unskip l (sigma k)) d.
Proof.
  intros Hl Into One Missed; split.
  - intros k Hk. specialize (Into k Hk). specialize (Missed k Hk). labels.
  - intros k k' [Hk Hk'] E. apply One; auto.
    rewrite <- (skip_unskip l (sigma k)), E by auto. apply skip_unskip; auto.
Qed.

Lemma without_last sigma d d' : 0 <= d -> into sigma (d + 1) d' -> one_to_one sigma (d + 1) ->
  let rest k := unskip (sigma (d + 1)) (sigma k) in
  upto (sigma (d + 1)) d' /\ (into rest d (d' - 1) /\ one_to_one rest d) /\
  forall k, upto k d -> skip (sigma (d + 1)) (rest k) = sigma k.
Proof.
  intros Hd Into One rest.
  assert (Last : upto (sigma (d + 1)) d') by (apply Into; labels).
  assert (Missed : forall k, upto k d -> sigma k <> sigma (d + 1)).
  { intros k Hk E. apply One in E; labels. }
  split; [easy|split].
  - apply closing_up; auto; [intros k Hk; apply Into | intros k l Hk; apply One]; labels.
  - intros; apply skip_unskip; auto.
Qed.

Lemma enough_places d : 0 <= d ->
  forall sigma d', 0 <= d' -> into sigma d d' -> one_to_one sigma d -> d <= d'.
Proof.
  intros Hd; pattern d; apply natlike_ind; auto. clear d Hd.
  intros d Hd IH sigma d' _ Into One.
  destruct (without_last sigma d d' Hd Into One) as (Last & [Into' One'] & _).
  apply IH in Into'; auto; labels.
Qed.

Lemma onto sigma d l : permutation sigma d -> upto l d -> exists k, upto k d /\ sigma k = l.
Proof.
  intros [Into One] Hl. apply NNPP; intros Missed.
  destruct (closing_up sigma d d l) as [Into' One']; eauto.
  apply enough_places in Into'; auto; labels.
Qed.

Lemma preimage_found sigma d l k : upto k (Z.of_nat d) -> sigma k = l ->
  upto (preimage sigma d l) (Z.of_nat d) /\ sigma (preimage sigma d l) = l.
Proof.
  induction d; intros Hk E; [labels|]. cbn [preimage]. cases; [labels|].
  assert (k <> Z.of_nat (S d)) by congruence. destruct IHd; labels.
Qed.

Lemma inverse_right sigma d l : permutation sigma d -> upto l d ->
  upto (inverse sigma d l) d /\ sigma (inverse sigma d l) = l.
Proof.
  intros P Hl. destruct (onto _ _ _ P Hl) as (k & Hk & E).
  unfold inverse. destruct (preimage_found sigma (Z.to_nat d) l k); labels.
Qed.

Lemma inverse_left sigma d k : permutation sigma d -> upto k d -> inverse sigma d (sigma k) = k.
Proof.
  intros P Hk. destruct (inverse_right sigma d (sigma k) P); apply P; auto.
Qed.

Lemma sum_upto_ext d f f' : (forall k, upto k d -> f k = f' k) -> sum_upto d f = sum_upto d f'.
Proof. intros H; apply sum_ext; intros; apply H; labels. Qed.

Lemma sum_upto_split d d' f : 0 <= d -> 0 <= d' ->
  sum_upto (d + d') f = (sum_upto d f + sum_upto d' (fun k => f (d + k)%Z))%R.
Proof.
  intros; unfold sum_upto. rewrite Z2Nat.inj_add, sum_split by easy.
  f_equal; apply sum_ext; intros; f_equal; lia.
Qed.

Lemma sum_upto_last d f : 0 <= d -> sum_upto (d + 1) f = (sum_upto d f + f (d + 1)%Z)%R.
Proof. intros; rewrite sum_upto_split by lia. f_equal. apply Rplus_0_l. Qed.

Lemma sum_upto_without d l f :
  upto l d -> sum_upto d f = (sum_upto (d - 1) (fun k => f (skip l k)) + f l)%R.
Proof.
  intros. replace (d - 1) with (l - 1 + (d - l)) by lia.
  replace d with (l - 1 + 1 + (d - l)) at 1 by lia.
  rewrite sum_upto_split, sum_upto_last, sum_upto_split, Z.sub_add by labels.
  rewrite (sum_upto_ext (l - 1) (fun k => f (skip l k)) f) by (intros; f_equal; labels).
  rewrite (sum_upto_ext (d - l) (fun k => f (skip l (l - 1 + k))) (fun k => f (l + k)))
    by (intros; f_equal; labels).
  ring.
Qed.

Lemma sum_upto_reordered d : 0 <= d ->
  forall sigma f, permutation sigma d -> sum_upto d f = sum_upto d (fun k => f (sigma k)).
Proof.
  intros Hd; pattern d; apply natlike_ind; auto. clear d Hd.
  intros d Hd IH sigma f [Into One].
  destruct (without_last sigma d _ Hd Into One) as (Last & Rest & Back).
  rewrite (sum_upto_without _ _ f Last). unfold Z.succ in *. rewrite Z.add_simpl_r in *.
  rewrite sum_upto_last, (IH _ _ Rest) by easy.
  f_equal; apply sum_upto_ext; intros; now rewrite Back.
Qed.
