(** The nearest-neighbour rule on a random sample: few balls of a net are both heavy and missed. *)

From Soi Require Export Probability.

Lemma greatest_spec l : let M := fold_right Rmax 0 l in
  (M = 0 \/ In M l) /\ forall y, In y l -> y <= M.
Proof.
  induction l as [| a l [IH Hle]]; simpl in *; [tauto |].
  split; [apply Rmax_case; tauto | intros y [-> | ?%Hle]; split_cases; lra].
Qed.

Section Point.
  Context (X : problem) (x : X).
  Let c := INR (classes X).
  Let a := posterior X x.
  Let all := seq 1 (classes X).
  Let bayes := local_bayes_risk (classes X) a.

  Lemma many_classes : 2 <= c.
  Proof. apply (le_INR 2), two_classes. Qed.

  Lemma posterior_range i : In i all -> 0 <= a i <= 1.
  Proof.
    intros. rewrite <- (posterior_total X x). split; [| apply sum_member; [intros | easy]];
      apply posterior_nonneg.
  Qed.

  Lemma weighted_le f b : (forall i, In i all -> f i <= b) -> sum (fun i => a i * f i) all <= b.
  Proof.
    intros H. rewrite <- (Rmult_1_r b), <- (posterior_total X x), <- sum_scale. apply sum_le.
    intros i Hi. pose (H i Hi). pose (posterior_range i Hi). fold a. nra.
  Qed.

  Lemma bayes_class : 1 <= c * (1 - bayes) /\ exists i, In i all /\ a i = 1 - bayes.
  Proof.
    destruct (greatest_spec (map a all)) as [Hsome Hle]. unfold bayes, local_bayes_risk. fold all.
    set (M := fold_right _ _ _) in *. assert (1 <= c * M).
    { rewrite <- (posterior_total X x). unfold c. rewrite <- (seq_length (classes X) 1) at 2.
      fold all (size all). rewrite <- sum_constant. apply sum_le. auto using in_map. }
    split; [lra |]. destruct Hsome as [| (i & ? & ?)%in_map_iff]; [nra |]. exists i.
    split; [easy | lra].
  Qed.

  Lemma bayes_range : 0 <= bayes <= (c - 1) / c.
  Proof.
    destruct bayes_class as (? & i & ?%posterior_range & ?). pose many_classes.
    split; [| apply le_div]; lra.
  Qed.

  Lemma own_risk : local_risk (classes X) a a <= cover_hart c bayes.
  Proof.
    destruct bayes_class as (_ & i & Hi & Hmost). pose many_classes. set (t := bayes / (c - 1)).
    pose proof (sum_member (fun j => (a j - t) ^ 2) all i (fun _ => pow2_ge_0 _) Hi) as H.
    rewrite (sum_ext _ (fun j => a j * a j + (- 2 * t * a j + t * t))) in H by (intros; ring).
    rewrite !sum_add, sum_scale, sum_constant, Hmost in H. unfold size, all, a in H.
    rewrite seq_length, posterior_total in H. fold a c in H. unfold local_risk.
    replace (cover_hart c bayes) with (1 - ((1 - bayes - t) ^ 2 + 2 * t - c * t * t))
      by (unfold cover_hart, t; field; lra). lra.
  Qed.

  Lemma risk_near b ω : (forall i, In i all -> a i - b i <= ω) ->
    local_risk (classes X) a b <= cover_hart c bayes + ω.
  Proof.
    intros H%weighted_le. pose proof own_risk as Hown. unfold local_risk in *.
    fold all in Hown |- *.
    rewrite (sum_ext (fun i => a i * a i) (fun i => a i * (a i - b i) + a i * b i)), sum_add in Hown
      by (intros; ring). lra.
  Qed.
End Point.

Lemma risk_range (X : problem) x y :
  0 <= local_risk (classes X) (posterior X x) (posterior X y) <= 1.
Proof.
  unfold local_risk.
  enough (0 <= sum (fun i => posterior X x i * posterior X y i) (seq 1 (classes X)) <= 1) by lra.
  split; [apply sum_nonneg; auto using Rmult_le_pos, posterior_nonneg |].
  apply weighted_le. intros. now apply posterior_range.
Qed.

Lemma heavy_and_missed p m : 0 <= p <= 1 -> 0 < INR m -> p * (1 - p) ^ m <= / (exp 1 * INR m).
Proof.
  intros Hp Hm. apply Rle_trans with (exp (INR m * p - 1) / INR m * exp (- p) ^ m).
  - apply Rmult_le_compat; [lra | apply pow_le; lra | |].
    + apply le_div; [easy |]. pose (exp_ineq1_le (INR m * p - 1)). lra.
    + apply pow_incr. pose (exp_ineq1_le (- p)). lra.
  - rewrite <- Rpower_pow by positive. unfold Rpower, Rminus. rewrite ln_exp, exp_plus.
    rewrite <- Ropp_mult_distr_r, !exp_Ropp. right. field. repeat split; apply Rgt_not_eq; positive.
Qed.

Section Missed.
  Context {Z : Type} (E : (Z -> R) -> R) (HE : expectation E) (A : Z -> Prop).

  Lemma chance_missed m :
    chance (product E m) (Forall (fun z => ~ A z)) = (1 - probability E A) ^ m.
  Proof.
    pose proof (probability_range E HE A). unfold chance. induction m as [| m IH]; simpl.
    { split_indicators; [easy | now destruct H0]. }
    rewrite (E_cases E A _ 0 ((1 - probability E A) ^ m) HE); [ring | apply pow_le; lra | |];
      intros z Hz;
      [rewrite <- (E_constant _ (product_expectation E m HE) 0) | rewrite <- IH];
      apply product_length; intros s _; split_indicators; rewrite ?Forall_cons_iff in *; tauto.
  Qed.

  Lemma measurable_chance : measurable E A -> chance E A = probability E A.
  Proof.
    intros H. specialize (H _ (bounded_constant 1)). rewrite (E_constant E HE) in H.
    assert (G : forall B : Z -> Prop, (fun z => indicator (B z) * 1) = fun z => indicator (B z))
      by (intros; extensionality z; ring).
    rewrite (G A), (G (fun z => ~ A z)) in H. unfold chance, probability. lra.
  Qed.
End Missed.

Section Risk.
  Context (X : problem) (ε ω : R) (net : list X).
  Hypotheses (Hε : 0 < ε) (Hnet : is_net X (ε / 2) net) (Hω : modulus X ε ω).
  Let E := marginal X.
  Let HE : expectation E := marginal_expectation X.
  Let c := INR (classes X).
  Let ball centre x := distance X x centre <= ε / 2.
  Let missed centre := Forall (fun x => ~ ball centre x).
  Let bayes x := local_bayes_risk (classes X) (posterior X x).
  Let risk s x := local_risk (classes X) (posterior X x) (posterior X (nearest X s x)).

  Lemma risk_at s x : risk s x <= cover_hart c (bayes x) + ω
    + sum (fun centre => indicator (missed centre s) * indicator (ball centre x)) net.
  Proof.
    destruct (Hnet x) as (centre & Hcentre & Hx). rewrite Rplus_assoc. apply risk_near. intros i Hi.
    eapply Rle_trans; [| apply Rplus_le_compat_l, sum_member, Hcentre; intros; split_indicators;
      lra].
    cbv beta. destruct (indicator_cases (missed centre s)) as [[_ ->] | [H ->]].
    - pose proof (Hω x x i Hi) as H. rewrite distance_self, abs_le in H.
      pose (posterior_range X x i Hi). pose (posterior_nonneg X (nearest X s x) i).
      unfold ball. split_indicators; lra.
    - unfold missed in H. rewrite Forall_Exists_neg in H. apply NNPP, Exists_exists in H.
      destruct H as (y & Hy%(nearest_least X s x) & Hball). unfold ball in Hball.
      pose proof (distance_triangle X x centre y). rewrite distance_symmetric in Hball.
      pose proof (Hω x (nearest X s x) i Hi ltac:(lra)) as H'%abs_le. lra.
  Qed.

  (** Jensen's inequality, by the tangent at P*. *)
  Lemma risk_of s : E (risk s) <= cover_hart c (bayes_risk X) + ω
    + sum (fun centre => chance E (ball centre) * indicator (missed centre s)) net.
  Proof.
    pose proof (many_classes X) as Hc. fold c in Hc. set (q := bayes_risk X).
    assert (Hq : 0 <= q <= (c - 1) / c) by apply (E_range _ _ _ _ HE), bayes_range.
    assert (Hβ : 0 < c / (c - 1)) by positive.
    set (slope := 2 - 2 * (c / (c - 1)) * q). assert (Hslope : 0 <= slope).
    { assert (c / (c - 1) * ((c - 1) / c) = 1) by (field; lra). unfold slope. nra. }
    assert (Hbayes : bounded bayes).
    { exists ((c - 1) / c). intros x. pose proof (bayes_range X x) as H. fold c (bayes x) in H.
      lra. }
    destruct (E_sum E (fun centre x => indicator (missed centre s) * indicator
      (ball centre x)) net HE)
      as [Hbounded Hsum]; [intros; apply bounded_scale; [apply indicator_range | auto] |].
    apply Rle_trans with (E (fun x => cover_hart c q + ω - slope * q + slope * bayes x
      + sum (fun centre => indicator (missed centre s) * indicator (ball centre x)) net)).
    - apply HE; auto; [apply bounded_unit; intros; apply risk_range |]. intros x.
      eapply Rle_trans; [apply risk_at |]. pose proof (pow2_ge_0 (bayes x - q)).
      unfold cover_hart, slope. set (β := c / (c - 1)) in *. clear - Hβ H. nra.
    - eapply Rle_trans; [apply (E_add E HE); auto |]. rewrite E_affine by easy.
      apply Rplus_le_compat; [change (E bayes) with q; lra |]. eapply Rle_trans; [apply Hsum |].
      apply sum_le. intros centre _. rewrite (E_scale E HE), Rmult_comm; auto using Rle_refl.
      apply indicator_range.
  Qed.

  Lemma expected m : 0 < INR m ->
    expected_risk X m <= cover_hart c (bayes_risk X) + ω + size net / (exp 1 * INR m).
  Proof.
    intros Hm. pose proof (product_expectation E m HE) as HEm.
    assert (Hchance : forall centre, chance E (ball centre) = probability E (ball centre))
      by (intros; apply (measurable_chance E HE), measurable_balls).
    assert (Hpos : forall centre, 0 <= chance E (ball centre))
      by (intros; rewrite Hchance; now apply probability_range).
    destruct (E_sum _ (fun centre s => chance E (ball centre) * indicator
      (missed centre s)) net HEm)
      as [Hbounded Hsum]; [auto |].
    eapply Rle_trans; [apply (E_monotone _ HEm); [| | apply risk_of]; auto |].
    { apply bounded_unit. intros s. apply (E_range _ _ _ _ HE). intros. apply risk_range. }
    eapply Rle_trans; [apply (E_add _ HEm); auto |]. rewrite (E_constant _ HEm).
    apply Rplus_le_compat_l. eapply Rle_trans; [apply Hsum |]. unfold Rdiv. rewrite <- sum_constant.
    apply sum_le. intros centre _. rewrite (E_scale _ HEm) by auto.
    fold (chance (product E m) (missed centre)). unfold missed.
    rewrite (chance_missed E HE), Hchance.
    apply heavy_and_missed; [now apply probability_range | easy].
  Qed.
End Risk.

Theorem random_sample_holds : random_sample.
Proof. intros X m ε ω net ?%lt_0_INR ? ? ?. now apply (expected X ε). Qed.

Theorem cover_hart_limit_holds : cover_hart_limit.
Proof.
  intros X Hnets Hcontinuous η Hη. destruct (Hcontinuous (η / 2)) as (ε & Hε & Hω); [lra |].
  destruct (Hnets (ε / 2)) as [net Hnet]; [lra |].
  destruct (nat_above (size net / (η / 2))) as [m0 Hm0%Rlt_le]. apply div_le in Hm0; [| lra].
  exists (S m0). intros m Hm%lt_INR. pose proof (pos_INR m0).
  eapply Rle_trans; [apply (expected X ε (η / 2) net); easy || lra |].
  enough (size net / (exp 1 * INR m) <= η / 2) by lra. apply div_le; [positive |].
  pose proof (exp_ineq1_le 1). assert (INR m0 <= exp 1 * INR m) by nra. nra.
Qed.
