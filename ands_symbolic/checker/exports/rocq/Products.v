(** * A product of matrices, checked by computing with polynomials

    Each entry is read as a polynomial with rational coefficients, in the numbers that are not
    rational. One computation then compares all entries, and leaves over those that it cannot. *)

From Coq Require Import QArith Qreals Ring_polynom.
Close Scope Q_scope.

Definition polynomial := PExpr Q.
Definition rational (q : Q) : R :=
  match Qden q with xH => IZR (Qnum q) | d => IZR (Qnum q) / IZR (Zpos d) end.

(** A sum over the least common denominator. Without that, a long sum gets very long numbers. *)
Definition sum_of (p q : Q) : Q :=
  let '(_, (c, d)) := Pos.ggcd (Qden p) (Qden q) in
  Qmake (Qnum p * Zpos d + Qnum q * Zpos c) (Qden p * d).

Lemma sum_of_is p q : (sum_of p q == p + q)%Q.
Proof.
  unfold sum_of. generalize (Pos.ggcd_correct_divisors (Qden p) (Qden q)).
  destruct (Pos.ggcd _ _) as (g & c & d), p, q. unfold Qeq. simpl. intros [-> ->]. lia.
Qed.

Lemma rational_morphism :
  ring_morph 0 1 Rplus Rmult Rminus Ropp eq 0%Q 1%Q sum_of Qmult Qminus Qopp Qeq_bool rational.
Proof.
  assert (E : forall q, rational q = Q2R q).
  { intros [a []]; try reflexivity. unfold rational, Q2R. simpl. field. }
  split; try reflexivity; intros; rewrite !E, ?(Qeq_eqR _ _ (sum_of_is _ _));
    auto using Q2R_plus, Q2R_minus, Q2R_mult, Q2R_opp, Qeq_eqR, Qeq_bool_eq.
Qed.

Section Polynomials.
  Variables (numbers : list R) (rules : list (polynomial * polynomial)).
  Definition evaluated : polynomial -> R :=
    PEeval 0 1 Rplus Rmult Rminus Ropp rational N.to_nat pow numbers.
  Definition all_equal := every (fun p => evaluated (fst p) = evaluated (snd p)).

  Let divide := triv_div 0%Q 1%Q Qeq_bool.
  Let normal := norm_subst 0%Q 1%Q sum_of Qmult Qminus Qopp Qeq_bool divide ring_subst_niter
    (mk_monpol_list 0%Q 1%Q sum_of Qmult Qminus Qopp Qeq_bool divide rules).

  Lemma same_normal p q :
    all_equal rules -> Peq Qeq_bool (normal p) (normal q) = true -> evaluated p = evaluated q.
  Proof.
    pose proof (Eq_ext Rplus Rmult Ropp) as ext.
    pose proof (Rth_ARth (Eqsth R) ext RTheory) as laws. intro H.
    apply (ring_correct (Eqsth R) ext laws rational_morphism R_power_theory
      (triv_div_th (Eqsth R) ext laws rational_morphism)).
    clear normal. induction rules as [|[] [|] IH]; [exact I | apply H | split; [|apply IH]; apply H].
  Qed.

  (** The pairs that are left to compare. Lists of different lengths leave the false 0 = 1. *)
  Fixpoint left_over {T} (each : T -> T -> list (polynomial * polynomial)) (a b : list T) :=
    match a, b with
    | p :: a, q :: b => each p q ++ left_over each a b
    | [], [] => []
    | _, _ => [(PEO, PEI)]
    end.
  Definition unless_same p q := if Peq Qeq_bool (normal p) (normal q) then [] else [(p, q)].

  Lemma left_over_equal {T U} (f : T -> U) each :
    (forall p q, all_equal (each p q) -> f p = f q) ->
    forall a b, all_equal (left_over each a b) -> map f a = map f b.
  Proof.
    assert (parts : forall a b, all_equal (a ++ b) -> all_equal a /\ all_equal b).
    { unfold all_equal. induction a as [|? ? IH]; simpl; [tauto|]. intros b [? ?%IH]. tauto. }
    intro H. induction a; intros [|q b]; try (cbn; intros; easy || lra).
    intros [? ?]%parts. simpl. f_equal; auto.
  Qed.

  Fixpoint formal_added (a b : list polynomial) : list polynomial :=
    match a, b with p :: a, q :: b => PEadd p q :: formal_added a b | [], _ => b | _, [] => a end.
  Fixpoint formal_times m (v : list polynomial) (rows : list (list polynomial)) :=
    match v, rows with
    | c :: v, row :: rows => formal_added (map (PEmul c) row) (formal_times m v rows)
    | _, _ => repeat PEO m
    end.

  Lemma evaluated_times m v : forall rows,
    map evaluated (formal_times m v rows) = times m (map evaluated v) (map (map evaluated) rows).
  Proof.
    assert (zeros : map evaluated (repeat PEO m) = repeat 0 m) by (induction m; simpl; now f_equal).
    assert (sums : forall a b,
      map evaluated (formal_added a b) = added (map evaluated a) (map evaluated b)).
    { induction a; intros [|]; simpl; now f_equal. }
    induction v; intros [|]; simpl; auto. now rewrite sums, IHv, !map_map.
  Qed.

  Theorem by_computing m a s b rest : all_equal rules ->
    left_over (left_over unless_same) (map (fun v => formal_times m v s) a) b = rest ->
    all_equal rest ->
    map (fun v => times m v (map (map evaluated) s)) (map (map evaluated) a)
    = map (map evaluated) b.
  Proof.
    intros H <- K. apply (left_over_equal (map evaluated)) in K.
    - rewrite <- K, !map_map. apply map_ext. intro. now rewrite evaluated_times.
    - apply left_over_equal. intros p q. unfold unless_same.
      destruct (Peq _ _ _) eqn:E; [auto using same_normal | now intros []].
  Qed.
End Polynomials.

(** The numbers in e that are not rational, and e as polynomials in them. *)
Ltac numbers_in e found :=
  let both u v := (let found := numbers_in u found in numbers_in v found) in
  lazymatch e with
  | IZR _ => found | IZR _ / IZR _ => found | [] => found | True => found
  | ?u + ?v => both u v | ?u - ?v => both u v | ?u * ?v => both u v | ?u / ?v => both u (/ v)
  | - ?u => numbers_in u found | ?u ^ _ => numbers_in u found
  | ?u :: ?v => both u v | ?u /\ ?v => both u v | ?u = ?v => both u v
  | _ => lazymatch found with context [e :: _] => found | _ => constr:(e :: found) end
  end.
Ltac place_of e numbers :=
  lazymatch numbers with
  | e :: _ => uconstr:(xH)
  | _ :: ?rest => let k := place_of e rest in uconstr:(Pos.succ k)
  end.
Ltac formal numbers e :=
  let both f u v :=
    (let p := formal numbers u in let q := formal numbers v in uconstr:(f p q)) in
  lazymatch e with
  | IZR ?a => uconstr:(@PEc Q (Qmake a xH))
  | IZR ?a / IZR (Zpos ?d) => uconstr:(@PEc Q (Qmake a d))
  | ?u + ?v => both (@PEadd Q) u v | ?u - ?v => both (@PEsub Q) u v
  | ?u * ?v => both (@PEmul Q) u v | ?u / ?v => both (@PEmul Q) u (/ v)
  | - ?u => let p := formal numbers u in uconstr:(@PEopp Q p)
  | ?u ^ ?k => let p := formal numbers u in uconstr:(@PEpow Q p (N.of_nat k))
  | @cons R ?u ?v => both (@cons polynomial) u v | @nil R => uconstr:(@nil polynomial)
  | ?u :: ?v => both (@cons (list polynomial)) u v | [] => uconstr:(@nil (list polynomial))
  | ?u = ?v => both (@pair polynomial polynomial) u v
  | ?u /\ ?v => both (@cons (polynomial * polynomial)) u v
  | True => uconstr:(@nil (polynomial * polynomial))
  | _ => let k := place_of e numbers in uconstr:(@PEX Q k)
  end.

(** [known] proves the rules for the powers of roots. The goals that remain are equations. *)
Ltac multiply known :=
  cbv [in_M system length firstn skipn repeat];
  lazymatch goal with |- map (fun v => times ?m v ?s) ?a = ?b =>
    let rules := type of known in
    let numbers := numbers_in rules (@nil R) in let numbers := numbers_in a numbers in
    let numbers := numbers_in s numbers in let numbers := numbers_in b numbers in
    let rules := formal numbers rules in let a := formal numbers a in
    let s := formal numbers s in let b := formal numbers b in
    refine (by_computing numbers rules m a s b _ known _ _); [vm_compute; reflexivity|]
  end;
  cbv [all_equal every fst snd evaluated PEeval rational Qnum Qden BinList.nth BinList.jump hd tl
       N.to_nat Pos.to_nat Pos.iter_op Nat.add];
  repeat simple apply conj; try exact I.
