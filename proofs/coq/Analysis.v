(** The standard values of series and integrals that the kernel knows. With the files that this one
    exports, it proves each axiom of analysis under the axiom's name. *)

From Soi Require Export Convergence.
From Coquelicot Require Export Coquelicot.

Lemma factorial_INR k : factorial (INR k) = INR (fact k).
Proof.
  unfold factorial, product_over. rewrite (steps_INR _ k) by ring.
  induction k as [| k IH]; [easy |]. rewrite fact_simpl, mult_INR, S_INR, <- IH. simpl. ring.
Qed.

Lemma atan_reciprocal y :
  (0 < y -> atan y = PI / 2 - atan (1 / y)) /\ (y < 0 -> atan y = - (PI / 2) - atan (1 / y)).
Proof.
  unfold Rdiv at 2 4. rewrite Rmult_1_l. split; intros; [rewrite atan_inv; lra |].
  generalize (atan_inv (- y)). rewrite Rinv_opp, !atan_opp. lra.
Qed.

(** * Power series *)

Lemma exp_terms y : is_series (fun k => y ^ k / INR (fact k)) (exp y).
Proof. generalize (is_exp_Reals y). apply is_series_ext. intros k. now rewrite pow_n_pow. Qed.

Lemma series_exp y : total 0 (fun i => power y i / factorial i) (exp y).
Proof.
  apply total_iff, sums_to_iff. generalize (exp_terms y). apply is_series_ext. intros k.
  now rewrite Rplus_0_l, power_INR, factorial_INR.
Qed.

Lemma series_cosh y :
  total 0 (fun i => power y (2 * i) / factorial (2 * i)) ((exp y + exp (- y)) / 2).
Proof.
  apply total_iff, sums_to_iff.
  set (upto y n := sum_n (fun k => y ^ k / INR (fact k)) (2 * n) : R).
  assert (H : forall y, is_lim_seq (upto y) (exp y)).
  { intros z. apply (is_lim_seq_subseq (sum_n _) (exp z) (fun n => 2 * n)%nat), exp_terms.
    apply eventually_subseq. lia. }
  apply (is_lim_seq_ext (fun n => (upto y n + upto (- y) n) * / 2) _ (_ / 2));
    [| apply (is_lim_seq_mult' _ _ _ (/ 2)), is_lim_seq_const; now apply is_lim_seq_plus'].
  assert (E : forall k, 2 * (0 + INR k) = INR (2 * k)) by (intros; rewrite mult_INR; simpl; ring).
  unfold upto. induction n as [| n IH].
  - rewrite (sum_O (fun k => power _ _ / _)), E, power_INR, factorial_INR. simpl. rewrite !sum_O.
    simpl. field.
  - rewrite (sum_Sn _ n), <- IH, E, power_INR, factorial_INR.
    replace (2 * S n)%nat with (S (S (2 * n))) by lia. rewrite !sum_Sn.
    assert (G : (- y) ^ (2 * n) = y ^ (2 * n)) by (rewrite !pow_mult; f_equal; ring).
    rewrite <- !tech_pow_Rmult, G. unfold plus, Rdiv. simpl AbelianGroup.plus. lra.
Qed.

Lemma series_log y : Rabs y < 1 -> total 1 (fun i => power y i / i) (- ln (1 - y)).
Proof.
  intros Hy. apply total_iff.
  set (rest k x := - ln (1 - x) - partial_sum 1 (fun i => power x i / i) k).
  assert (E : forall k x, rest (S k) x = rest k x - / INR (S k) * x ^ S k).
  { intros. unfold rest. rewrite partial_step, (Rplus_comm 1), <- S_INR, power_INR. lra. }
  assert (H : forall k, rest k 0 = 0 /\ forall x, x < 1 -> is_derive (rest k) x (x ^ k / (1 - x))).
  { induction k as [| k [IH0 IH]]; split.
    - unfold rest, partial_sum. simpl. rewrite Rminus_0_r, Rminus_0_r, ln_1. ring.
    - intros. unfold rest, partial_sum. simpl. auto_derive; [| field]; lra.
    - rewrite E, IH0. simpl pow. ring.
    - intros x Hx. apply (is_derive_ext _ _ _ _ (fun x => eq_sym (E k x))). eapply derive_as.
      + apply (is_derive_minus (rest k)); [auto | apply is_derive_scal, derive_pow].
      + assert (INR (S k) <> 0) by (apply not_0_INR; lia). revert H. generalize (INR (S k)).
        intros. unfold minus, plus, opp. simpl. field. lra. }
  assert (G : forall k, Rabs (rest k y) <= Rabs y ^ k * / (1 - Rabs y)).
  { intros k. destruct (H k) as [H0 Hk].
    destruct (MVT_abs (rest k) (fun x => x ^ k / (1 - x)) 0 y) as (x & Hx & ?).
    { intros. apply is_derive_Reals, Hk. split_cases; lra. }
    rewrite H0, !Rminus_0_r in Hx. rewrite Hx, <- (Rmult_1_r (_ * / _)).
    apply Rmult_le_compat; try apply Rabs_pos; [| lra]. unfold Rdiv. rewrite Rabs_mult, <- RPow_abs.
    assert (Rabs x <= Rabs y /\ x <= Rabs y) by (clear Hx; split_cases; lra).
    apply Rmult_le_compat; try apply pow_le; try apply Rabs_pos.
    - apply pow_incr. now split; [apply Rabs_pos |].
    - rewrite Rabs_pos_eq by (left; positive). apply Rinv_le_contravar; lra. }
  assert (Hrest : is_lim_seq (fun k => rest k y) 0).
  { apply is_lim_seq_abs_0,
      (is_lim_seq_le_le (fun _ => 0) _ (fun k => Rabs y ^ k * / (1 - Rabs y))).
    - auto using Rabs_pos.
    - apply is_lim_seq_const.
    - rewrite <- (Rmult_0_l (/ (1 - Rabs y))).
      apply is_lim_seq_mult', is_lim_seq_const. apply is_lim_seq_geom. now rewrite Rabs_Rabsolu. }
  unfold sums_to. rewrite <- (Rminus_0_r (- ln _)).
  apply is_lim_seq_ext with (fun k => - ln (1 - y) - rest k y); [intros; unfold rest; ring |].
  auto using is_lim_seq_minus', is_lim_seq_const.
Qed.

(** * Integrals of continuous functions *)

Lemma riemann (f : R -> R) u v : (forall x, continuous f x) -> is_RInt f u v (RInt f u v).
Proof. intros. now apply (RInt_correct f), (ex_RInt_continuous f). Qed.

Lemma riemann_exists (f : R -> R) u v : (forall x, continuous f x) -> ex_RInt f u v.
Proof. intros. now apply (ex_RInt_continuous f). Qed.

Lemma integral_RInt (f : R -> R) (u v : R) :
  (forall x, continuous f x) -> integral u v f = RInt f u v.
Proof.
  intros H. destruct (area_inside m_infty p_infty f (RInt f u) u v) as [_ ->]; try easy.
  - now apply primitive_of_RInt; auto using riemann_exists.
  - rewrite RInt_point. apply Rminus_0_r.
Qed.

(** Integration by parts, and all else that one derivative gives. *)
Lemma by_parts (F f g h : R -> R) p q r u v :
  (forall x, continuous f x /\ continuous g x /\ continuous h x) ->
  (forall x, is_derive F x (p * f x + q * g x + r * h x)) ->
  p * RInt f u v + q * RInt g u v + r * RInt h u v = F v - F u.
Proof.
  intros H HF. set (total x := p * f x + q * g x + r * h x).
  transitivity (RInt total u v); [symmetry |]; apply is_RInt_unique.
  - apply (is_RInt_plus (fun x => p * f x + q * g x)); [apply (is_RInt_plus (fun x => p * f x)) |];
      [apply (is_RInt_scal f) | apply (is_RInt_scal g) | apply (is_RInt_scal h)]; apply riemann, H.
  - apply (is_RInt_derive F total); [intros; apply HF |]. intros x _.
    destruct (H x) as (Hf & Hg & Hh). apply continuous_at. unfold total.
    assert (G : forall k : R -> R, continuous k x -> tends x 0 k (k x)).
    { intros k. apply (limit_continuous k x 0 (fun t => t)), limit_identity. }
    apply limit_add; [apply limit_add |]; (apply limit_mul; [apply limit_constant | now apply G]).
Qed.

(** Keeps [auto_derive] from unfolding INR (S k). *)
Ltac tidy := repeat match goal with
  |- context [match ?k with O => 1 | S _ => INR ?k + 1 end] =>
    change (match k with O => 1 | S _ => INR k + 1 end) with (INR (S k)); rewrite S_INR end.
Ltac parts := intros; first [repeat split; smooth | auto_derive; [easy | tidy; real_equation;
  simpl]].

Lemma gamma_whole k : tends p_infty 0 (RInt (fun t => t ^ k * exp (- t)) 0) (INR (fact k)).
Proof.
  assert (Hfade : forall k, tends p_infty 0 (fun x => x ^ k * exp (- x)) 0).
  { clear. intros k. apply limit_definition. intros ε ?. set (c := INR (fact (S k))).
    assert (0 < c) by apply INR_fact_lt_0. exists (c / ε). intros x Hx.
    assert (0 < c / ε) by positive. assert (0 < x) by lra. apply Rlt_div_l in Hx; [| easy].
    rewrite Rminus_0_r, Rabs_pos_eq, exp_Ropp by (left; positive). apply Rlt_div_l; [positive |].
    assert (G : x * x ^ k / c <= exp x).
    { eapply Rle_trans; [| apply (exp_ge_taylor x (S k)); lra]. rewrite tech5.
      rewrite <- (Rplus_0_l (_ / c)). apply Rplus_le_compat_r, cond_pos_sum. intros j.
      left. apply Rdiv_lt_0_compat; [positive | apply INR_fact_lt_0]. }
    apply div_le in G; [| easy]. pose proof (exp_pos x). nra. }
  induction k as [| k IH]; apply tends_iff.
  - replace (INR _) with (1 - 0) by (simpl; ring).
    apply limit_same with (fun x => 1 - x ^ 0 * exp (- x));
      [apply tends_iff; auto using limit_sub, limit_constant |].
    exists 0. intros x _. set (f t := t ^ 0 * exp (- t)).
    generalize (by_parts (fun t => - exp (- t)) f f f 1 0 0 0 x ltac:(unfold f; parts)
      ltac:(unfold f; parts; ring)). rewrite Ropp_0, exp_0. simpl. lra.
  - replace (INR _) with ((INR k + 1) * INR (fact k) - 0) by (rewrite fact_simpl, mult_INR, S_INR;
      ring).
    set (f t := t ^ k * exp (- t)) in *. set (g t := t ^ S k * exp (- t)).
    apply limit_same with (fun x => (INR k + 1) * RInt f 0 x - g x);
      [apply tends_iff, limit_sub, Hfade; auto using limit_mul, limit_constant |].
    exists 0. intros x _.
    generalize (by_parts g f g g (INR k + 1) (-1) 0 0 x ltac:(unfold f, g; parts)
      ltac:(unfold f, g; parts; ring)).
    replace (g 0) with 0 by (unfold g; simpl; ring). lra.
Qed.

Lemma integral_gamma n : whole n -> 0 <= n ->
  tends p_infty 0 (fun x => integral 0 x (fun t => power t n * exp (- t))) (factorial n).
Proof.
  intros ? ?. destruct (whole_natural n) as [k ->]; auto. rewrite factorial_INR.
  apply tends_iff. eapply limit_same; [apply tends_iff, gamma_whole |]. exists 0. intros x _.
  rewrite <- integral_RInt by smooth. f_equal. extensionality t. now rewrite power_INR.
Qed.

Lemma beta_whole k : forall j,
  RInt (fun t => t ^ j * (1 - t) ^ k) 0 1 = INR (fact j) * INR (fact k) / INR (fact (S (j + k))) :>
    R.
Proof.
  induction k as [| k IH]; intros j; pose proof (pos_INR j); apply Rmult_eq_reg_l with (INR j + 1);
    try lra.
  - set (f t := t ^ j * (1 - t) ^ 0).
    generalize (by_parts (fun t => t ^ S j) f f f (INR j + 1) 0 0 0 1 ltac:(unfold f; parts)
      ltac:(unfold f; parts; ring)).
    rewrite pow1, Nat.add_0_r, fact_simpl, mult_INR, S_INR. simpl. intros G.
    transitivity 1; [lra | field; split; [apply INR_fact_neq_0 | lra]].
  - specialize (IH (S j)). set (f t := t ^ j * (1 - t) ^ S k).
    set (g t := t ^ S j * (1 - t) ^ k) in *.
    generalize (by_parts (fun t => t ^ S j * (1 - t) ^ S k) f g g (INR j + 1) (- (INR k + 1)) 0 0 1
      ltac:(unfold f, g; parts) ltac:(unfold f, g; parts; unfold Rminus; ring)).
    simpl pow. intros G. transitivity ((INR k + 1) * RInt g 0 1); [lra |].
    rewrite IH, Nat.add_succ_comm, (fact_simpl j), (fact_simpl k), !mult_INR, !S_INR. field.
    apply INR_fact_neq_0.
Qed.

Lemma integral_beta m n : whole m -> whole n -> 0 <= m -> 0 <= n ->
  integral 0 1 (fun t => power t m * power (1 - t) n) = factorial m * factorial n / factorial (m +
    n + 1).
Proof.
  intros. destruct (whole_natural m) as [j ->], (whole_natural n) as [k ->]; auto.
  rewrite <- plus_INR, <- S_INR, !factorial_INR, <- beta_whole, <- integral_RInt by smooth.
  f_equal. extensionality t. now rewrite !power_INR.
Qed.

(** * The Gaussian integral: [bell t ^ 2 + rest t] is constant *)

Section Gauss.
  Let f (t : R) := exp (- t ^ 2).
  Let g (t x : R) := exp (- t ^ 2 * (1 + x ^ 2)) / (1 + x ^ 2).
  Let bell (t : R) : R := RInt f 0 t.
  Let rest (t : R) : R := RInt (g t) 0 1.

  Let f_continuous x : continuous f x.
  Proof. unfold f. smooth. Qed.

  Let g_continuous t x : continuous (g t) x.
  Proof. unfold g. smooth. nra. Qed.

  Let bell_slope t : is_derive bell t (f t).
  Proof. apply (is_derive_RInt f bell 0); [apply filter_forall; intros; now apply riemann | easy].
  Qed.

  Let rest_slope t : is_derive rest t (- 2 * f t * bell t).
  Proof.
    set (h t x := - 2 * t * exp (- (t * t * (1 + x * x)))).
    assert (Hg : forall t x, is_derive (fun u => g u x) t (h t x)).
    { intros u x. unfold g, h. auto_derive; [easy |].
      real_equation. rewrite !Rmult_1_r, <- (Ropp_mult_distr_l (u * u)). field. nra. }
    eapply derive_as; [apply (is_derive_RInt_param g) |].
    - apply filter_forall. intros. eexists. apply Hg.
    - intros x _. apply (continuity_2d_pt_ext h); [intros; symmetry; apply is_derive_unique, Hg |].
      apply continuity_2d_pt_mult; [| apply (continuity_1d_2d_pt_comp exp); [reg |]];
        auto 7 using continuity_2d_pt_mult, continuity_2d_pt_opp, continuity_2d_pt_plus,
          continuity_2d_pt_const, continuity_2d_pt_id1, continuity_2d_pt_id2.
    - apply filter_forall. auto using riemann_exists.
    - rewrite (RInt_ext _ (h t)) by (intros; apply is_derive_unique, Hg).
      assert (G : 1 * RInt (h t) 0 1 + 0 * RInt (h t) 0 1 + 0 * RInt (h t) 0 1
                  = - 2 * f t * bell (t * 1) - - 2 * f t * bell (t * 0)).
      { apply (by_parts (fun x => - 2 * f t * bell (t * x))); [unfold h; parts |].
        intros x. pose proof (bell_slope (t * x)). differentiate. unfold h, f.
        replace (- (t * t * (1 + x * x))) with (- t ^ 2 + - (t * x) ^ 2) by ring.
        rewrite exp_plus. ring. }
      rewrite Rmult_1_r, Rmult_0_r in G. replace (bell 0) with 0 in G; [lra |].
      symmetry. apply (RInt_point 0 f).
  Qed.

  Let squared t : bell t ^ 2 = PI / 4 - rest t.
  Proof.
    destruct (MVT_abs (fun t => bell t ^ 2 + rest t) (fun _ => 0) 0 t) as (_ & H & _).
    { intros x _. apply is_derive_Reals. generalize (bell_slope x), (rest_slope x). intros.
      differentiate. ring. }
    rewrite Rabs_R0, Rmult_0_l in H. apply Rabs_eq_0 in H.
    replace (bell 0) with 0 in H by (symmetry; apply (RInt_point 0 f)).
    enough (1 * rest 0 + 0 * rest 0 + 0 * rest 0 = atan 1 - atan 0) by (rewrite atan_1,
      atan_0 in *; lra).
    apply (by_parts atan (g 0) (g 0) (g 0)); [auto |]. intros x. unfold g. auto_derive; [easy |].
    replace (- 0 ^ 2 * _) with 0 by ring. rewrite exp_0. field. nra.
  Qed.

  Let size_limit a : a = p_infty \/ a = m_infty -> tends a 0 (fun t => Rabs (bell t)) (sqrt PI / 2).
  Proof.
    intros Ha. replace (sqrt PI / 2) with (sqrt (PI / 4 - 0)).
    2: { rewrite Rminus_0_r, sqrt_div_alt by lra. replace 4 with (2 * 2) by ring.
         now rewrite sqrt_square by lra. }
    apply tends_iff, limit_same with (fun t => sqrt (PI / 4 - rest t)).
    2: { apply filter_forall. intros. now rewrite <- squared, <- sqrt_Rsqr_abs, Rsqr_pow2. }
    apply tends_iff, limit_sqrt, limit_sub; [apply limit_constant |]. apply limit_definition.
    intros ε ?. assert (G : forall t, 1 / ε < Rabs t -> Rabs (rest t - 0) < ε).
    { intros t Ht%Rlt_div_l; [| easy]. rewrite Rminus_0_r.
      apply Rle_lt_trans with ((1 - 0) * f t).
      - apply abs_RInt_le_const; [lra | auto using riemann_exists |]. intros x _. unfold g.
        assert (0 < 1 + x ^ 2) by nra. rewrite Rabs_pos_eq by (left; positive).
        apply div_le; [easy |].
        assert (exp (- t ^ 2 * (1 + x ^ 2)) <= f t) by (apply -> exp_le; nra).
        assert (0 < f t) by apply exp_pos. nra.
      - unfold f. rewrite exp_Ropp. apply Rlt_div_l; [positive |].
        pose proof (exp_ineq1_le (t ^ 2)). assert (Rabs t <= exp (t ^ 2)) by (split_cases; nra).
        nra. }
    destruct Ha as [-> | ->]; [exists (1 / ε) | exists (- (1 / ε))]; intros t ?; apply G;
      split_cases; lra.
  Qed.

  Lemma integral_gauss :
    tends p_infty 0 (fun x => integral 0 x (fun t => exp (- t ^ 2))) (sqrt PI / 2) /\
    tends m_infty 0 (fun x => integral 0 x (fun t => exp (- t ^ 2))) (- (sqrt PI / 2)).
  Proof.
    assert (H : forall u v, u <= v -> bell u <= bell v).
    { intros. apply (rises bell f); [easy |]. split; [easy | left; apply exp_pos]. }
    assert (bell 0 = 0) by apply (RInt_point 0 f).
    split; apply tends_iff; eapply limit_same;
      [apply tends_iff, size_limit; auto | | apply tends_iff, limit_neg; split;
        [apply size_limit |]; auto |];
      exists 0; intros x ?; rewrite (integral_RInt f) by easy; fold (bell x);
      generalize (H 0 x), (H x 0); split_cases; lra.
  Qed.
End Gauss.

(** * Σ 1/n², from the integrals of cosᵏ x and x² cosᵏ x *)

Section Basel.
  Let f k x := cos x ^ k.
  Let g k x := x ^ 2 * cos x ^ k.
  Let A k : R := RInt (f k) 0 (PI / 2).
  Let B k : R := RInt (g k) 0 (PI / 2).
  Let square x : sin x * sin x = 1 - cos x * cos x.
  Proof. apply sin2. Qed.

  Let A_step k : (INR k + 2) * A (S (S k)) = (INR k + 1) * A k.
  Proof.
    generalize (by_parts (fun x => sin x * cos x ^ S k) (f (S (S k))) (f k) (f k)
      (INR k + 2) (- (INR k + 1)) 0 0 (PI / 2) ltac:(unfold f; parts)
      ltac:(unfold f; parts; ring [(square x)])).
    rewrite cos_PI2, sin_0. unfold A. simpl pow. lra.
  Qed.

  Let B_step k : 2 * A (S (S k)) = (INR k + 2) * ((INR k + 1) * B k - (INR k + 2) * B (S (S k))).
  Proof.
    generalize (by_parts (fun x => (2 * x * cos x + (INR k + 2) * x ^ 2 * sin x) * cos x ^ S k)
      (f (S (S k))) (g k) (g (S (S k))) 2 (- (INR k + 2) * (INR k + 1)) ((INR k + 2) * (INR k + 2))
      0 (PI / 2) ltac:(unfold f, g; parts) ltac:(unfold f, g; parts; ring [(square x)])).
    rewrite cos_PI2. unfold A, B. simpl pow. lra.
  Qed.

  Let A_positive k : 0 < A k.
  Proof.
    pose proof PI_RGT_0. apply RInt_gt_0; [lra | | unfold f; smooth].
    intros. apply pow_lt, cos_gt_0; lra.
  Qed.

  Let B_small k : 0 <= B (S (S k)) <= A k - A (S (S k)).
  Proof.
    pose proof PI_RGT_0. assert (Hf : forall k, ex_RInt (f k) 0 (PI / 2)).
    { intros. apply riemann_exists. unfold f. smooth. }
    assert (Hg : ex_RInt (g (S (S k))) 0 (PI / 2)) by (apply riemann_exists; unfold g; smooth).
    unfold A. rewrite <- (RInt_minus _ _ _ _ (Hf k) (Hf (S (S k))) : _ = _ - _).
    split; [refine (RInt_ge_0 _ _ _ _ Hg _)
           | refine (RInt_le _ _ _ _ _ Hg (ex_RInt_minus _ _ _ _ (Hf k) (Hf (S (S k)))) _)];
             try lra;
      intros x ?; assert (0 < cos x) by (apply cos_gt_0; lra); unfold f, g.
    - left. positive.
    - assert (G : sin 0 - 0 * cos 0 <= sin x - x * cos x).
      { apply (rises (fun x => sin x - x * cos x) (fun x => x * sin x)); [lra |]. intros t ?.
        split; [auto_derive; [easy | ring] | apply Rmult_le_pos, sin_ge_0; lra]. }
      rewrite sin_0 in G. assert (0 < cos x ^ k) by positive. assert (0 < x * cos x) by positive.
      assert ((x * cos x) * (x * cos x) <= 1 - cos x * cos x) by (rewrite <- square; nra).
      unfold minus, plus, opp. simpl. nra.
  Qed.

  Lemma series_basel : total 1 (fun i => 1 / i ^ 2) (PI ^ 2 / 6).
  Proof.
    set (ratio n := 2 * B (2 * n) / A (2 * n)).
    assert (Htwice : forall n, (2 * S n = S (S (2 * n)))%nat /\ INR (2 * n) = 2 * INR n /\
      0 <= INR n).
    { intros n. rewrite mult_INR. repeat split; [lia | apply pos_INR]. }
    assert (E : forall n, PI ^ 2 / 6 - ratio n = partial_sum 1 (fun i => 1 / i ^ 2) n).
    { unfold ratio. induction n as [| n IH].
      - generalize (by_parts (fun x => x) (f 0) (f 0) (f 0) 1 0 0 0 (PI / 2) ltac:(unfold f; parts)
          ltac:(unfold f; parts;
            ring)), (by_parts (fun x => x ^ 3) (g 0) (g 0) (g 0) 3 0 0 0 (PI / 2)
          ltac:(unfold g; parts) ltac:(unfold g; parts; ring)).
        fold (A 0) (B 0). unfold partial_sum. simpl. intros. replace (A 0) with (PI / 2) by lra.
        replace (B 0) with (PI * PI * PI / 24) by lra. field. apply PI_neq0.
      - rewrite partial_step, <- IH. destruct (Htwice n) as (-> & Hn & ?).
        generalize (A_step (2 * n)), (B_step (2 * n)), (A_positive (S (S (2 * n)))). rewrite Hn.
        generalize (A (2 * n)), (B (2 * n)), (A (S (S (2 * n)))), (B (S (S (2 * n)))).
        intros a b a' b' Ha Hb ?.
        replace a with ((2 * INR n + 2) * a' / (2 * INR n + 1)) by (rewrite Ha; field; lra).
        replace b with ((2 * a' / (2 * INR n + 2) + (2 * INR n + 2) * b') / (2 * INR n + 1))
          by (rewrite Hb; field; lra).
        field. lra. }
    apply total_iff. unfold sums_to. rewrite <- (Rminus_0_r (_ / 6)).
    apply (is_lim_seq_ext _ _ _ E).
    apply is_lim_seq_minus'; [apply is_lim_seq_const |]. apply is_lim_seq_incr_1, is_lim_seq_spec.
    intros [ε ?]. destruct (nat_above (1 / ε)) as [N HN%Rlt_div_l]; [| easy]. exists N.
    intros n ?%le_INR. unfold ratio, pos. destruct (Htwice n) as (-> & Hn & ?).
    generalize (A_step (2 * n)), (B_small (2 * n)), (A_positive (S (S (2 * n)))). rewrite Hn.
    generalize (A (2 * n)), (A (S (S (2 * n)))), (B (S (S (2 * n)))). intros a a' b' ? ? ?.
    rewrite Rminus_0_r, Rabs_pos_eq by (apply le_div; lra). apply Rlt_div_l; [easy |].
    assert ((2 * INR n + 1) * b' <= a') by nra. assert (2 < (2 * INR n + 1) * ε) by nra.
    apply Rmult_lt_reg_l with (2 * INR n + 1); nra.
  Qed.
End Basel.
