(** Theorem 3.1, by a second sample and the random exchange of its points with the first's. *)

From Soi Require Export Probability Weights.

(** The tilt 3/5 is small enough for an exchange to cost nothing. *)
Lemma exchange_is_free : let u := exp (3 / 5) in u + / u ^ 3 <= 2.
Proof.
  assert (Hsquare : forall x a b, exp (x / 2) <= a -> a * a <= b -> exp x <= b).
  { intros x a b ? ?. replace x with (x / 2 + x / 2) by lra. rewrite exp_plus.
    pose (exp_pos (x / 2)). nra. }
  intros u. assert (1 <= u) by (pose (exp_ineq1_le (3 / 5)); unfold u; lra).
  assert (u <= 1.835).
  { apply (Hsquare _ 1.3545); [| lra]. apply (Hsquare _ 1.1638); [| lra].
    apply (Hsquare _ 1.0787); [| lra]. apply (Hsquare _ 1.0386); [| lra].
    apply (Hsquare _ 1.01911); [| lra]. set (x := _ / 2).
    pose proof (exp_ineq1_le (- x)). pose proof (exp_plus x (- x)) as E.
    rewrite Rplus_opp_r, exp_0 in E. pose proof (exp_pos x). unfold x in *. nra. }
  assert (1 / u ^ 3 <= 2 - u); [| lra]. apply div_le; [positive |].
  assert (u * (u * (u - 1) - 1) <= 1); [| nra]. assert (u * (u - 1) <= 1.54) by nra. nra.
Qed.

Lemma exp_chord q x : 0 <= q <= 1 -> exp (x * q) <= 1 - q * (1 - exp x).
Proof.
  intros Hq. assert (H : forall y, exp (x * q) * (1 + (y - x * q)) <= exp y).
  { intros y. replace y with (x * q + (y - x * q)) at 2 by ring. rewrite exp_plus.
    apply Rmult_le_compat_l; [left; positive | apply exp_ineq1_le]. }
  pose proof (H 0) as H0. pose proof (H x) as Hx. rewrite exp_0 in H0.
  apply (Rmult_le_compat_l (1 - q)) in H0; [| lra]. apply (Rmult_le_compat_l q) in Hx; lra.
Qed.

Lemma hits_nonneg {Z} (A : Z -> Prop) s : 0 <= hits A s.
Proof. apply sum_nonneg. intros. apply indicator_range. Qed.

Lemma hits_le {Z} (A B : Z -> Prop) s : (forall z, In z s -> A z -> B z) -> hits A s <= hits B s.
Proof. intros. apply sum_le. auto using indicator_le. Qed.

Lemma gap_range {X} t (f : X -> R) s s' : 0 <= gap t f s s' <= 1.
Proof.
  unfold gap. split; [left; positive |]. rewrite <- exp_0. apply -> exp_le.
  pose (hits_nonneg (below t f) s). pose (hits_nonneg (fun z => ~ below 0 f z) s'). lra.
Qed.

Lemma in_mix {Z} (z : Z) σ : forall s s', In z (mix σ s s') -> In z s \/ In z s'.
Proof.
  induction σ as [| [] σ IH]; intros [| a s] [| b s']; simpl; auto; intros [| ?%IH]; tauto.
Qed.

Lemma exchange_one {Z} (A : Z -> Prop) m : forall s s', length s = m -> length s' = m ->
  sum (fun σ => exp (- (3 / 5) * (3 * hits A (mix σ s s') + hits (fun z => ~ A z) (mix σ s' s))))
    (masks m) <= (2 * exp (- (3 / 5))) ^ m.
Proof.
  induction m as [| m IH]; intros [| z s] [| z' s']; try easy.
  { intros. simpl. replace (_ * _) with 0 by ring. rewrite exp_0. lra. }
  intros [= Hs] [= Hs']. rewrite sum_masks.
  set (one a b := exp (- (3 / 5) * (3 * indicator (A a) + indicator (~ A b)))).
  eapply Rle_trans; [| apply (Rmult_le_compat (one z' z + one z z')), (IH s s' Hs Hs')].
  - rewrite <- sum_scale. right. apply sum_ext. intros σ _. unfold one.
    rewrite Rmult_plus_distr_r, <- !exp_plus. simpl. f_equal; f_equal; ring.
  - left. unfold one. positive.
  - apply sum_nonneg. left. positive.
  - pose proof exchange_is_free as H. cbv zeta in H. pose proof (exp_neg_range (3 / 5)).
    assert (exp (- (3 / 5) * (3 * 0 + 0)) + exp (- (3 / 5) * (3 * 1 + 1)) <= 2 * exp (- (3 / 5))).
    { replace (_ * (3 * 0 + 0)) with (3 / 5 + - (3 / 5)) by lra.
      replace (_ * (3 * 1 + 1)) with (- (3 / 5 + (3 / 5 + 3 / 5)) + - (3 / 5)) by lra.
      rewrite !exp_plus, (exp_Ropp (_ + _)), !exp_plus, <- Rmult_plus_distr_r.
      apply Rmult_le_compat_r; [lra |]. simpl in H. now rewrite Rmult_1_r in H. }
    assert (exp (- (3 / 5) * (3 * 0 + 1)) <= exp (- (3 / 5))) by (apply -> exp_le; lra).
    assert (exp (- (3 / 5) * (3 * 1 + 0)) <= exp (- (3 / 5))) by (apply -> exp_le; lra).
    unfold one. split_indicators; try lra; tauto.
Qed.

Lemma size_masks m : size (masks m) = 2 ^ m.
Proof.
  rewrite <- (Rmult_1_r (size _)), <- sum_constant.
  induction m; [| rewrite sum_masks, sum_add]; simpl; lra.
Qed.

Section Symmetrization.
  Context {X : Type} (F : (X -> R) -> Prop) (P : (X * bool -> R) -> R) (m : nat).
  Hypotheses (HP : expectation P) (HF : measurable_suprema P m F).
  Let HPm := product_expectation P m HP.

  Section Supremum.
    Context (t : R) (φ : list (X * bool) -> list (X * bool) -> R).
    Hypothesis Hφ : forall s s', is_lub (fun y => exists f, F f /\ y = gap t f s s') (φ s s').

    Lemma supremum_range s s' : (exists f, F f) -> 0 <= φ s s' <= 1.
    Proof.
      intros [f Hf]. split; [apply Rle_trans with (gap t f s s'); [apply gap_range |] |];
        apply Hφ; [eauto |]. intros y (g & _ & ->). apply gap_range.
    Qed.

    (** On the 2m points, the class has only n members that matter. *)
    Lemma exchange_all n s s' :
      sample_covers F (t / 2) (2 * m) n -> length s = m -> length s' = m ->
      sum (fun σ => φ (mix σ s s') (mix σ s' s)) (masks m) <= INR n * (2 * exp (- (3 / 5))) ^ m.
    Proof.
      intros Hcover Hs Hs'. destruct (Hcover (map fst (s ++ s'))) as (G & Hn%le_INR & HG).
      { rewrite map_length, app_length. lia. }
      eapply Rle_trans; [| apply Rmult_le_compat_r, Hn; left; positive].
      fold (size G). rewrite <- sum_constant. eapply Rle_trans;
        [| apply sum_le; intros g _; apply (exchange_one (below (t / 2) g) m s s' Hs Hs')].
      rewrite sum_swap. apply sum_le. intros σ _. apply Hφ. intros y (f & Hf & ->).
      destruct (HG f Hf) as (g & Hg & Hnear).
      eapply Rle_trans; [| apply sum_member with (a := g); [left; positive | easy]].
      assert (H : forall z, In z s \/ In z s' ->
        (below 0 f z -> below (t / 2) g z) /\ (below (t / 2) g z -> below t f z)).
      { intros [x b] Hz%in_app_iff%(in_map fst)%Hnear%abs_le. unfold below.
        destruct b; simpl in *; lra. }
      apply -> exp_le. apply Rmult_le_compat_neg_l, Rplus_le_compat; [lra | |].
      - apply Rmult_le_compat_l, hits_le; [lra |]. intros z ?%in_mix%H. tauto.
      - apply hits_le. intros z ?%in_mix%or_comm%H. tauto.
    Qed.

    Lemma twice_small n : (exists f, F f) -> sample_covers F (t / 2) (2 * m) n ->
      twice P m φ <= INR n * exp (- (3 / 5)) ^ m.
    Proof.
      intros Hsome Hcover.
      apply Rmult_le_reg_l with (size (masks m)); [rewrite size_masks; positive |].
      eapply Rle_trans; [apply (HF t φ Hφ) |].
      assert (H : forall s s', - size (masks m)
        <= sum (fun σ => φ (mix σ s s') (mix σ s' s)) (masks m) <= size (masks m)).
      { intros. pose proof (sum_range (fun σ => φ (mix σ s s') (mix σ s' s)) (masks m)
          (fun _ _ => supremum_range _ _ Hsome)). lra. }
      apply (product_le _ _ _ _ HP); [exists (size (masks m)); intros; now apply E_range |].
      intros s Hs. apply (product_le _ _ _ _ HP); [now exists (size (masks m)) |]. intros s' Hs'.
      eapply Rle_trans; [now apply (exchange_all n) |]. rewrite size_masks, Rpow_mult_distr. lra.
    Qed.
  End Supremum.

  (** Jensen's inequality: the second sample stands in for the true error. *)
  Lemma second_sample t f s :
    exp (3 / 5 * (INR m * error P f - 3 * hits (below t f) s)) * exp (- (3 / 5)) ^ m
    <= product P m (gap t f s).
  Proof.
    set (right z := ~ below 0 f z). pose proof (probability_range P HP right) as Hp.
    assert (Herror : error P f <= 1 - probability P right).
    { unfold error, probability. enough (1 <= P (fun z => indicator (~ right z))
        + P (fun z => indicator (~ sgn (f (fst z)) <> sign (snd z)))) by lra.
      eapply Rle_trans; [| apply (E_add P HP); auto]. apply (E_range _ _ 1 2 HP).
      intros [x b]. unfold right, below, sgn. split_indicators; try lra.
      destruct b; simpl in *; split_cases; lra. }
    replace (gap t f s) with
      (fun s' => exp (- (3 / 5) * (3 * hits (below t f) s)) * exp (- (3 / 5) * hits right s'))
      by (extensionality s'; unfold gap; now rewrite Rmult_plus_distr_l, exp_plus).
    rewrite (E_scale _ HPm), (moment P HP); [| lra | left; positive | apply tilted_bounded; lra].
    eapply Rle_trans; [| apply Rmult_le_compat_l, pow_incr; [| split; [| now apply exp_chord]]];
      try (left; positive).
    rewrite <- !Rpower_pow by positive. unfold Rpower. rewrite !ln_exp, <- !exp_plus.
    apply -> exp_le. pose (pos_INR m). nra.
  Qed.

  Definition overfits (t w : R) s := exists f n, F f /\ sample_covers F (t / 2) (2 * m) n
    /\ INR n / w < exp (3 / 5 * (INR m * error P f - 3 * hits (below t f) s)).

  Lemma cover_nonempty f a n (z : X) : F f -> sample_covers F a (2 * m) n -> 1 <= INR n.
  Proof.
    intros Hf H. destruct (H (repeat z (2 * m)) (repeat_length _ _)) as (G & ?%le_INR & HG).
    destruct (HG f Hf) as (g & ?%size_member & _). unfold size in *. lra.
  Qed.

  Lemma overfits_rarely (z : X) t w : 0 < w -> chance (product P m) (overfits t w) <= w.
  Proof.
    intros Hw. set (covered := sample_covers F (t / 2) (2 * m)).
    destruct (classic (exists f n, F f /\ covered n)) as [(f0 & n0 & Hf0 & Hn0) | H].
    2: { apply (chance_never _ HPm); [lra |]. intros s (f & n & ? & ? & _). eauto. }
    destruct (dec_inh_nat_subset_has_unique_least_element covered) as (n & [Hn Hleast] & _);
      eauto using classic.
    pose proof (cover_nonempty _ _ _ z Hf0 Hn) as Hn1.
    set (φ s s' := proj1_sig (supremum (fun y => exists f, F f /\ y = gap t f s s'))).
    assert (Hφ : forall s s', is_lub (fun y => exists f, F f /\ y = gap t f s s') (φ s s')).
    { intros. apply (proj2_sig (supremum _)); [exists 1; intros y (f & _ & ->);
        apply gap_range | eauto]. }
    clearbody φ. assert (Hrange : forall s s', 0 <= φ s s' <= 1) by eauto using supremum_range.
    assert (Hinner : forall s, 0 <= product P m (φ s) <= 1) by (intros; now apply E_range).
    set (c := INR n / w * exp (- (3 / 5)) ^ m). assert (Hc : 0 < c) by (unfold c; positive).
    apply (Rmult_le_reg_l c _ _ Hc). unfold chance. rewrite <- (E_scale _ HPm) by (auto; lra).
    apply Rle_trans with (twice P m φ).
    - apply HPm; auto using bounded_unit, Rlt_le. intros s.
      destruct (indicator_cases (overfits t w s)) as [[(f & n' & Hf & Hn' & Hbad) ->] | [_ ->]];
        [| specialize (Hinner s); lra].
      apply Rle_trans with (product P m (gap t f s)).
      + eapply Rle_trans; [| apply second_sample]. rewrite Rmult_1_r.
        apply Rmult_le_compat_r; [left; positive |].
        pose proof (div_le_div _ _ w Hw (le_INR _ _ (Hleast n' Hn'))). lra.
      + apply HPm; auto using bounded_unit, gap_range. intros s'. apply Hφ. eauto.
    - eapply Rle_trans; [eapply twice_small; eauto | right; unfold c; field; lra].
  Qed.
End Symmetrization.

Lemma inhabited_by {Z} (E : (Z -> R) -> R) : expectation E -> inhabited Z.
Proof.
  intros HE. apply NNPP. intros H.
  enough (1 <= E (fun _ => 0) <= 0) by lra. apply E_range; [easy |]. intros z. now destruct H.
Qed.

Theorem sharper_margin_bound_holds : sharper_margin_bound.
Proof.
  intros X F P m δ B HP HF Hm%lt_0_INR [Hδ Hδ1] HB. destruct (inhabited_by P HP) as [[z _]].
  pose proof (product_expectation P m HP) as HPm.
  (* The bound exceeds 1 at every margin that is smaller, so the union is finite. *)
  apply (by_failure (bad := fun s => exists j, (1 <= j)%nat /\ exp (- INR m) <= / 2 ^ j
    /\ overfits F P m (B * / 2 ^ j) (δ * / 2 ^ j) s) HP).
  { rewrite <- (Rmult_1_r δ) at 1.
    apply (weighted_union_bound _ HPm _ _ 1 δ _ halving_weights (exp_pos _)); [lra |].
    intros j _. apply (overfits_rarely F P m HP HF z). positive. }
  intros s Hs Hgood f γ N Hf Hγ Hcover. apply Rnot_lt_le. intros Hbad. apply Hgood.
  destruct (margin_level _ _ Hγ) as (j & Hj & Hlow & Hhigh), Hγ as [Hγ _].
  set (w := / 2 ^ j) in *. assert (Hw : 0 < w) by (unfold w; positive).
  pose proof (cover_nonempty F m _ _ _ z Hf Hcover) as HN. pose proof (ln_nonneg _ HN).
  assert (Hcost : - ln δ - ln w <= ln (2 * B / (γ * δ))).
  { apply ln_le in Hhigh; [| easy]. rewrite ln_div, !ln_mult in * by positive. lra. }
  pose proof (margin_error_nonneg s γ f). set (C := ln (INR N) + ln _) in *.
  assert (HC : C < 3 / 5 * (INR m * error P f - 3 * (INR m * margin_error s γ f))).
  { replace C with (3 / 5 * (INR m * (5 / (3 * INR m) * C))) by (field; lra). nra. }
  exists j. fold w. split; [easy |]. split.
  - rewrite <- (exp_ln w), <- exp_le by easy. pose proof (ln_increasing _ _ Hδ Hδ1) as Hln.
    rewrite ln_1 in Hln. assert (error P f <= 1) by now apply probability_range.
    unfold C in HC. nra.
  - exists f, N. split; [easy |]. split.
    + intros points (G & ? & HG)%Hcover. exists G. split; [easy |].
      intros f' (g & ? & Hg)%HG. exists g. split; [easy |]. intros x ?%Hg. lra.
    + rewrite <- (exp_ln (_ / _)) by positive. apply exp_increasing.
      rewrite ln_div, ln_mult by positive.
      enough (hits (below (B * w) f) s <= INR m * margin_error s γ f) by (unfold C in HC; lra).
      unfold margin_error, size. rewrite Hs, Rmult_comm with (r1 := INR m). unfold Rdiv.
      rewrite Rmult_assoc, Rinv_l, Rmult_1_r by lra. apply hits_le. unfold below. intros. lra.
Qed.

Theorem theorem_3_1_holds : theorem_3_1.
Proof.
  intros X F P m δ B HP HF Hm Hδ HB. destruct (inhabited_by P HP) as [[z _]].
  eapply Rle_trans; [now apply (sharper_margin_bound_holds X F P m δ B) |].
  apply probability_le; [now apply product_expectation |]. intros s Hs f γ N Hf Hγ Hcover.
  eapply Rle_trans; [now apply (Hs f γ N) | apply Rplus_le_compat_l].
  apply lt_0_INR in Hm. destruct Hγ, Hδ. assert (0 < γ * δ) by positive.
  pose proof (ln_nonneg _ (cover_nonempty F m _ _ _ z Hf Hcover)).
  assert (0 <= ln (2 * B / (γ * δ))) by (apply ln_nonneg, le_div; nra).
  assert (ln (2 * B / (γ * δ)) <= ln (4 * B / (γ * δ)))
    by (apply ln_le; [positive | apply div_le_div; lra]).
  apply Rmult_le_compat; try lra; [left; positive |].
  replace (5 / (3 * INR m)) with (5 / 3 / INR m) by (field; lra). apply div_le_div; lra.
Qed.

Theorem covers_serve_holds : covers_serve.
Proof.
  intros X F a k n (G & ?%INR_le & HG) points _. exists G. split; [easy |].
  intros f (g & ? & ?)%HG. eauto.
Qed.
