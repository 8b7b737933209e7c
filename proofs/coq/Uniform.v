(** The uniform distribution on an interval, as the upper Riemann integral. *)

From Soi Require Export Probability.

Definition integrates f a b I := exists pr : Riemann_integrable f a b, RiemannInt pr = I.

Lemma integrates_constant c a b : integrates (fun _ => c) a b (c * (b - a)).
Proof. exists (RiemannInt_P14 a b c). apply RiemannInt_P15. Qed.

Lemma integrates_linear f g c a b I J : integrates f a b I -> integrates g a b J ->
  integrates (fun x => f x + c * g x) a b (I + c * J).
Proof. intros [p <-] [q <-]. exists (RiemannInt_P10 c p q). apply RiemannInt_P13. Qed.

Lemma integrates_le f g a b I J : a <= b -> integrates f a b I -> integrates g a b J ->
  (forall x, a <= x <= b -> f x <= g x) -> I <= J.
Proof. intros ? [p <-] [q <-] H. apply RiemannInt_P19; [easy |]. intros. apply H. lra. Qed.

Lemma integrable_inside f g a b : a <= b -> (forall x, a < x < b -> f x = g x) ->
  Riemann_integrable g a b -> Riemann_integrable f a b.
Proof.
  intros Hab H Hg.
  apply Riemann_integrable_ext with (fun x => g x + 1 * (f x - g x)); [intros; ring |].
  apply RiemannInt_P10; [easy |]. assert (Hstep : IsStepFun (fun x => f x - g x) a b).
  { exists [a; b], [0]. repeat split; simpl; try (split_cases; lra).
    - intros [| i] ?; simpl in *; [easy | lia].
    - intros [| i] ? x Hx; [rewrite (H x Hx); ring | lia]. }
  intros ε. exists (mkStepFun Hstep), (mkStepFun (StepFun_P4 a b 0)). split.
  - intros. simpl. unfold fct_cte. split_cases; lra.
  - rewrite StepFun_P18, Rmult_0_l, Rabs_R0. apply ε.
Qed.

(** A part of an integrable function, on an event that is constant but at u and v. *)
Lemma integrable_part (A : R -> Prop) g a b u v : a <= b ->
  (forall x, a <= x <= b -> A x <-> u <= x <= v) ->
  Riemann_integrable g a b -> Riemann_integrable (fun x => indicator (A x) * g x) a b.
Proof.
  intros Hab HA Hg. set (u' := Rmax a (Rmin u b)). set (v' := Rmax u' (Rmin v b)).
  assert (a <= u' <= v' /\ v' <= b) as [[? ?] ?] by (unfold v', u'; split_cases; lra).
  assert (Hpiece : forall c low high, a <= low <= high -> high <= b ->
    (forall x, low < x < high -> indicator (u <= x <= v) = c) ->
    Riemann_integrable (fun x => indicator (A x) * g x) low high).
  { intros c low high ? ? Hc.
    apply (integrable_inside _ (fun x => fct_cte 0 x + c * g x)); [lra | |].
    - intros x Hx. rewrite <- (Hc x Hx). specialize (HA x ltac:(lra)). unfold fct_cte.
      split_indicators; try ring; tauto.
    - apply RiemannInt_P10; [apply RiemannInt_P14 |].
      apply (@RiemannInt_P23 g a high); [apply (RiemannInt_P22 Hg) |]; lra. }
  apply RiemannInt_P24 with u'; [apply (Hpiece 0) | apply RiemannInt_P24 with v';
    [apply (Hpiece 1) | apply (Hpiece 0)]]; try lra; unfold v', u'; intros x Hx;
    clear - Hx Hab; split_indicators; try easy; exfalso; split_cases; lra.
Qed.

Section Uniform.
  Context (a b : R) (Hab : a < b).

  (** y is the mean of an integrable function that is at least f. *)
  Let above f y := exists g, integrates g a b (y * (b - a)) /\ forall x, a <= x <= b -> f x <= g x.
  Definition uniform f := - proj1_sig (supremum (fun y => above f (- y))).

  Lemma above_constant f c : (forall x, f x <= c) -> above f c.
  Proof. exists (fun _ => c). auto using integrates_constant. Qed.

  Lemma above_integral f I y : integrates f a b (I * (b - a)) -> above f y -> I <= y.
  Proof. intros Hf (g & Hg & H). pose (integrates_le f g a b _ _ ltac:(lra) Hf Hg H). nra. Qed.

  Lemma uniform_least f low high : (forall y, above f y -> low <= y) -> above f high ->
    low <= uniform f <= high.
  Proof.
    intros Hlow Hhigh. unfold uniform. destruct (supremum _) as [s Hs]. simpl.
    assert (Hbound : is_upper_bound (fun y => above f (- y)) (- low)) by (intros y ?%Hlow; lra).
    rewrite <- (Ropp_involutive high) in Hhigh.
    destruct Hs as [Hup Hleast]; [now exists (- low) | eauto |].
    pose (Hup _ Hhigh). pose (Hleast _ Hbound). lra.
  Qed.

  Lemma uniform_le f y : bounded f -> above f y -> uniform f <= y.
  Proof.
    intros [B HB] H. apply (uniform_least f (- B)); [| easy]. intros z (g & Hg & Hfg).
    apply (above_integral _ _ _ (integrates_constant (- B) a b)). exists g. split; [easy |].
    intros x ?%Hfg. pose (HB x). lra.
  Qed.

  Lemma le_uniform f low : bounded f -> (forall y, above f y -> low <= y) -> low <= uniform f.
  Proof. intros [B HB] H. apply (uniform_least f low B H), above_constant, HB. Qed.

  Lemma uniform_integral f I : integrates f a b (I * (b - a)) -> uniform f = I.
  Proof.
    intros H. apply Rle_antisym; apply (uniform_least f I I); eauto using above_integral;
      exists f; auto using Rle_refl.
  Qed.

  Lemma above_linear f g h c y z : 0 <= c -> above f y -> above g z ->
    (forall x, h x <= f x + c * g x) -> above h (y + c * z).
  Proof.
    intros Hc (f' & Hf' & Hf) (g' & Hg' & Hg) H. exists (fun x => f' x + c * g' x). split.
    - rewrite Rmult_plus_distr_r, Rmult_assoc. now apply integrates_linear.
    - intros x Hx. pose (Hf x Hx). pose (Hg x Hx). pose (H x). nra.
  Qed.

  Lemma uniform_scale f g c : 0 < c -> bounded f -> bounded g -> (forall x, g x <= c * f x) ->
    uniform g <= c * uniform f.
  Proof.
    intros Hc Hf Hg H. rewrite Rmult_comm, <- div_le by easy. apply le_uniform; [easy |].
    intros y Hy.
    rewrite div_le, Rmult_comm, <- Rplus_0_l by easy. apply uniform_le; [easy |].
    apply (above_linear (fun _ => 0) f); auto using above_constant, Rle_refl, Rlt_le.
    intros x. now rewrite Rplus_0_l.
  Qed.

  Lemma uniform_expectation : expectation uniform.
  Proof.
    assert (Hconstant : forall c, uniform (fun _ => c) = c)
      by auto using uniform_integral, integrates_constant.
    split; [easy | | |].
    - intros f g Hf Hg H. rewrite <- (Rmult_1_l (uniform g)).
      apply uniform_scale; auto using Rlt_0_1.
      intros x. now rewrite Rmult_1_l.
    - intros f g Hf Hg. set (s := uniform (fun z => f z + g z)).
      enough (s - uniform g <= uniform f) by lra. apply le_uniform; [easy |]. intros y Hy.
      enough (s - y <= uniform g) by lra. apply le_uniform; [easy |]. intros z Hz.
      enough (s <= y + 1 * z) by lra. apply uniform_le, (above_linear f g); auto; intros; lra.
    - intros c f [Hc | <-] Hf.
      + assert (bounded (fun z => c * f z)) by auto using Rlt_le.
        apply Rle_antisym; [apply uniform_scale; auto using Rle_refl |].
        rewrite Rmult_comm, <- le_div by easy. unfold Rdiv. rewrite Rmult_comm.
        apply uniform_scale; auto; [positive |]. intros. right. field. lra.
      + rewrite Rmult_0_l, <- (Hconstant 0) at 1. f_equal. extensionality z. ring.
  Qed.

  Lemma uniform_measurable (A : R -> Prop) u v :
    (forall x, a <= x <= b -> A x <-> u <= x <= v) -> measurable uniform A.
  Proof.
    intros HA f Hf. assert (Hpart : forall B : R -> Prop, bounded (fun x => indicator (B x) * f x)).
    { destruct Hf as [M HM]. exists M. intros x. pose (HM x). split_indicators; lra. }
    apply Rle_antisym.
    - eapply Rle_trans; [right | apply (E_add _ uniform_expectation); apply Hpart].
      f_equal. extensionality x. split_indicators; try ring; tauto.
    - apply le_uniform; [easy |]. intros y (g & Hg & Hfg). pose proof Hg as [p _].
      pose proof (integrable_part A g a b u v ltac:(lra) HA p) as q.
      set (z := RiemannInt q / (b - a)).
      assert (Hz : integrates (fun x => indicator (A x) * g x) a b (z * (b - a)))
        by (exists q; unfold z; field; lra).
      replace y with (z + (y + -1 * z)) by ring.
      apply Rplus_le_compat; (apply uniform_le; [apply Hpart |]).
      + eexists. split; [exact Hz |]. intros x ?%Hfg. cbv beta. split_indicators; lra.
      + eexists. split; [rewrite Rmult_plus_distr_r, Rmult_assoc;
          apply (integrates_linear _ _ _ _ _ _ _ Hg Hz) |].
        intros x ?%Hfg. cbv beta. split_indicators; try lra; tauto.
  Qed.
End Uniform.

Theorem uniform_distribution_holds : uniform_distribution.
Proof.
  intros a b Hab. exists (uniform a b). split; [now apply uniform_expectation | split].
  - intros f pr. apply uniform_integral; [easy |]. exists pr. field. lra.
  - intros u v. now apply (uniform_measurable a b Hab _ u v).
Qed.

(** * A problem on [0, 1]. Every other real is taken for the nearer end. *)

Definition clip x := Rmax 0 (Rmin x 1).
Definition apart x y := Rabs (clip x - clip y).

Definition closest (sample : list R) (x : R) : R :=
  fold_right (fun y z => if Rle_dec (apart x y) (apart x z) then y else z) (hd x sample) sample.

Definition noisy_interval : problem.
Proof.
  refine {| distance := apart; nearest := closest; classes := 2;
    posterior _ i := if i =? 1 then 3 / 4 else 1 / 4;
    marginal_expectation := uniform_expectation 0 1 Rlt_0_1 |}.
  1-3: intros; unfold apart; generalize (clip x); intros; unfold Rabs; repeat destruct Rcase_abs;
    lra.
  - intros s x y. unfold closest. generalize (hd x s). intros z.
    induction s as [| y' s IH]; [easy |]. simpl. intros [-> | ?%IH]; destruct Rle_dec; lra.
  - easy.
  - intros _ i. destruct (i =? 1); lra.
  - intros. simpl. lra.
  - intros c ρ. apply (uniform_measurable 0 1 Rlt_0_1 _ (clip c - ρ) (clip c + ρ)). intros x Hx.
    unfold apart. replace (clip x) with x by (unfold clip; split_cases; lra). rewrite abs_le. lra.
Defined.

Theorem neighbors_instance_holds : neighbors_instance.
Proof.
  exists noisy_interval. pose proof (uniform_expectation 0 1 Rlt_0_1) as HE. repeat split.
  - intros ρ Hρ. destruct (nat_above (1 / ρ)) as [n Hn].
    exists (map (fun i => INR i * ρ) (seq 0 n)). intros x.
    assert (Hx : 0 <= clip x <= 1) by (unfold clip; split_cases; lra).
    destruct (floor_nat (clip x / ρ)) as [Hlow Hhigh%Rlt_le]; [apply le_div; lra |].
    set (i := Z.to_nat _) in *. exists (INR i * ρ). split.
    + apply (in_map (fun i => INR i * ρ)), in_seq. split; [lia |]. apply INR_lt.
      pose (div_le_div (clip x) 1 ρ). simpl. lra.
    + apply le_div in Hlow; [| easy]. apply div_le in Hhigh; [| easy].
      assert (0 <= INR i * ρ) by (pose (pos_INR i); nra). simpl. unfold apart.
      revert Hx Hlow Hhigh. generalize (clip x). intros. unfold clip. split_cases; lra.
  - intros ε x y i _ _. simpl. apply abs_le. lra.
  - unfold bayes_risk, local_bayes_risk. simpl. rewrite (E_constant _ HE). split_cases; lra.
  - intros m. unfold expected_risk, local_risk, cover_hart. simpl.
    rewrite (E_constant _ HE), (E_constant _ (product_expectation _ m HE)). field.
Qed.
