(** One cover for each k, i and j, a Chernoff bound for each of its members, and their union. *)

From Soi Require Export Covers Probability Weights.

Lemma least_cover {X} (F : (X -> R) -> Prop) a n : has_cover F a n ->
  exists G, covers G F a /\ forall n', has_cover F a n' -> size G <= n'.
Proof.
  intros (G & _ & HG). induction G as [G IH] using (induction_ltof1 _ (@length _)).
  destruct (classic (exists G', (length G' < length G)%nat /\ covers G' F a)) as [(G' & ? & ?) | H].
  - now apply (IH G').
  - exists G. split; [easy |]. intros n' (G' & Hn' & ?). eapply Rle_trans; [| exact Hn'].
    apply le_INR, Nat.nlt_ge. eauto.
Qed.

Section Bound.
  Context {X : space} (P : (X * bool -> R) -> R) (m : nat) (δ : R) (α δs : nat -> R).
  Hypothesis Hsetting : setting P m δ α δs.
  Let HP : expectation P := proj1 Hsetting.
  Let HPm := product_expectation P m HP.
  Let Hm : 0 < INR m := lt_0_INR _ (proj1 (proj2 Hsetting)).

  (** The sample misleads about some member of F, at a margin above 2a. *)
  Definition misleads (F : (X -> R) -> Prop) (a w : R) sample := exists f γ lnM,
    F f /\ 2 * a < γ /\ has_cover F a (exp lnM)
    /\ ~ plausible (probability P (below 0 f)) (margin_error sample γ f) ((lnM - ln w) / INR m).

  Lemma misleads_rarely F a w : 0 < w -> chance (product P m) (misleads F a w) <= w.
  Proof.
    intros Hw. destruct (classic (exists f n, F f /\ has_cover F a n)) as [(f & n & Hf & H) | H].
    2: { apply (chance_never _ HPm); [lra |]. intros s (f & ? & ? & ? & _ & ? & _). eauto. }
    destruct (least_cover _ _ _ H) as (G & HG & Hleast). clear H.
    assert (Hsize : 0 < size G) by (destruct (HG f Hf) as (g & ?%size_member & _); lra). clear f Hf.
    set (A (g : X -> R) z := g (fst z) * sign (snd z) <= a). set (C := ln (size G) - ln w).
    set (bad g s := ~ plausible (probability P (A g)) (hits (A g) s / size s) (C / INR m)).
    eapply (chance_le _ HPm).
    - eapply Rle_trans; [apply (union_bound _ HPm bad (fun _ => exp (- C)) G) |].
      + intros g _. apply (chernoff P HP (A g)), Hsetting.
      + rewrite sum_constant. unfold C. rewrite Ropp_minus_distr, <- ln_div, exp_ln by positive.
        right. field. lra.
    - intros s (f & γ & lnM & Hf & Hγ & HM%Hleast & Hbad). destruct (HG f Hf) as (g & Hg & Hnear).
      exists g. split; [easy |]. unfold bad. contradict Hbad.
      apply (plausible_mono _ _ _ _ _ _ Hbad).
      + apply (probability_le P HP). intros [x b]. specialize (Hnear x). apply abs_le in Hnear.
        unfold A, below. destruct b; simpl; lra.
      + apply Rmult_le_compat_r.
        * destruct (size_nonneg s) as [| <-]; [left; positive | rewrite Rinv_0; lra].
        * apply sum_le. intros [x b] _. apply indicator_le. specialize (Hnear x).
          apply abs_le in Hnear. unfold A. destruct b; simpl; lra.
      + apply div_le_div; [easy |]. apply ln_le in HM; [| easy]. rewrite ln_exp in HM.
        unfold C. lra.
  Qed.

  Definition cost k L γ := ln (2 * INR k / (γ * α k * δs (level L))).

  (** Our bound fails somewhere, at a cost of at most [ceiling]. *)
  Definition fails (ceiling : R) sample := exists (Π : prototypes X) L γ lnM,
    lipschitz_bound Π <= L /\ 0 < γ <= INR (count Π) /\ cost (count Π) L γ <= ceiling
    /\ has_cover (class X (count Π) (2 * L)) (γ / 4) (exp lnM)
    /\ ~ plausible (probability P (below 0 (discriminant Π))) (margin_error sample γ
      (discriminant Π))
                   ((lnM + cost (count Π) L γ) / INR m).

  Lemma ranges (Π : prototypes X) L : lipschitz_bound Π <= L ->
    2 <= INR (count Π) <= L /\ 0 < α (count Π) <= 1 /\ 0 < δs (level L) <= 1.
  Proof.
    intros HL. pose proof Hsetting as (_ & _ & Hδ & Hα & Hδs).
    pose proof (two_prototypes Π) as Hk. pose proof (le_INR _ _ Hk). pose (count_le_lipschitz Π).
    pose (weight_range _ _ (count Π) Hα ltac:(lia)). simpl in *.
    destruct (level_range L) as [Hi _]; [lra |]. pose (weight_range _ _ _ Hδs Hi). lra.
  Qed.

  (** Only finitely many k, i and j come under a ceiling, so no limit is taken here. *)
  Theorem fails_rarely ceiling : chance (product P m) (fails ceiling) <= δ.
  Proof.
    pose proof Hsetting as (_ & _ & Hδ & Hα & Hδs). pose proof (exp_pos (- ceiling)) as Hε.
    apply (chance_le _ HPm _ (fun s =>
      exists k, (1 <= k)%nat /\ exp (- ceiling) <= α k /\
      exists i, (1 <= i)%nat /\ exp (- ceiling) <= δs i /\
      exists j, (1 <= j)%nat /\ exp (- ceiling) <= / 2 ^ j /\
      misleads (class X k (2 ^ i)) (INR k * / 2 ^ j / 2) (α k * δs i * / 2 ^ j) s)).
    - rewrite <- (Rmult_1_r δ).
      apply (weighted_union_bound _ HPm _ α 1 δ _ Hα Hε); [lra |].
      intros k Hk%Hα. rewrite Rmult_comm.
      apply (weighted_union_bound _ HPm _ δs δ _ _ Hδs Hε); [lra |].
      intros i Hi%Hδs. eapply Rle_trans; [| right; apply Rmult_1_r].
      apply (weighted_union_bound _ HPm _ _ 1 _ _ halving_weights Hε); [left; positive |].
      intros j _. apply misleads_rarely. positive.
    - intros s (Π & L & γ & lnM & HL & Hγ & Hceiling & (G & Hsize & HG) & Hbad).
      destruct (ranges Π L HL) as (Hk & [Ha Ha1] & [Hd Hd1]). pose proof (two_prototypes Π).
      destruct (level_range L) as (Hi & _ & HLi); [lra |].
      destruct (margin_level _ _ Hγ) as (j & Hj & Hjγ).
      pose proof (weight_range _ _ _ halving_weights Hj) as [Hh Hh1]. cbv beta in *.
      set (k := count Π) in *. set (i := level L) in *.
      assert (Hcost : - (ln (α k) + ln (δs i) + ln (/ 2 ^ j)) <= cost k L γ).
      { destruct Hjγ as [_ Hle%ln_le]; [| easy]. unfold cost. fold i. destruct Hγ.
        rewrite ln_div, !ln_mult in * by positive. lra. }
      assert (Hheavy : forall x, 0 < x -> - ceiling <= ln x -> exp (- ceiling) <= x).
      { intros x ? ?%exp_le. now rewrite exp_ln in *. }
      apply ln_le in Ha1, Hd1, Hh1; try easy. rewrite ln_1 in *.
      exists k. split; [lia |]. split; [apply Hheavy; lra |].
      exists i. split; [easy |]. split; [apply Hheavy; lra |].
      exists j. split; [easy |]. split; [apply Hheavy; lra |].
      exists (discriminant Π), γ, lnM. repeat split.
      + exists Π. repeat split. lra.
      + lra.
      + exists G. split; [easy |]. intros f (Π' & ? & ? & ?). destruct (HG f) as (g & ? & Hg).
        * exists Π'. repeat split; auto. lra.
        * exists g. split; [easy |]. intros x. specialize (Hg x). lra.
      + contradict Hbad. apply (plausible_mono _ _ _ _ _ _ Hbad); try apply Rle_refl.
        apply div_le_div; [easy |]. rewrite !ln_mult by positive. lra.
  Qed.

  Corollary ever_fails_rarely : continuous P ->
    chance (product P m) (fun s => exists n, fails (INR n) s) <= δ.
  Proof.
    intros HC. apply increasing_union; auto using product_continuous, fails_rarely.
    intros n s (Π & L & γ & lnM & ? & ? & ? & ?). exists Π, L, γ, lnM. rewrite S_INR.
    do 2 (split; [easy |]). split; [lra | easy].
  Qed.

  Section Sample.
    Context (s : list (X * bool)) (Π : prototypes X) (L γ lnM er : R).
    Hypotheses (HL : lipschitz_bound Π <= L) (Hγ : 0 < γ <= INR (count Π)).
    Hypothesis Hcover : has_cover (class X (count Π) (2 * L)) (γ / 4) (exp lnM).
    Let C := lnM + cost (count Π) L γ.
    Hypothesis Her : er = error P (discriminant Π) \/ er = probability P (below 0 (discriminant Π)).
    Let erγ := margin_error s γ (discriminant Π).

    Lemma sample_plausible ceiling :
      ~ fails ceiling s -> cost (count Π) L γ <= ceiling -> plausible er erγ (C / INR m).
    Proof.
      intros H ?. apply (plausible_mono (probability P (below 0 (discriminant Π))) erγ (C / INR m));
        try apply Rle_refl; [apply NNPP; contradict H; now exists Π, L, γ, lnM |].
      destruct Her as [-> | ->]; apply (probability_le P HP); [| easy].
      intros [x []]; unfold sgn, below; simpl; destruct Rle_dec; lra.
    Qed.

    (** A cost above m makes the linear bound exceed 1. *)
    Lemma sample_linear λ : ~ fails (INR m) s -> 0 < λ -> er <= linear_bound erγ C (INR m) λ.
    Proof.
      intros H Hλ. destruct (Rle_dec (cost (count Π) L γ) (INR m)).
      { eauto using plausible_linear_bound, sample_plausible. }
      assert (0 <= lnM).
      { apply exp_le. rewrite exp_0. destruct Hcover as (G & ? & HG). pose (ranges Π L HL).
        destruct (HG (discriminant Π)) as (g & ?%size_member & _);
          [exists Π; repeat split |]; lra. }
      assert (1 <= C / INR m) by (apply le_div; unfold C; lra).
      assert (0 <= λ * erγ) by (apply Rmult_le_pos; [lra | apply margin_error_nonneg]).
      pose (exp_neg_range λ Hλ).
      apply Rle_trans with 1; [destruct Her as [-> | ->];
        now apply probability_range | apply le_div; lra].
    Qed.
  End Sample.

  Lemma grid_covers (Π : prototypes X) L γ N : lipschitz_bound Π <= L -> 0 < γ <= INR (count Π) ->
    has_net X (net_scale (2 * L) γ) (N (net_scale (2 * L) γ)) ->
    has_cover (class X (count Π) (2 * L)) (γ / 4)
      (exp (log_cover_size (INR (count Π)) (2 * L) γ N)).
  Proof. intros H%ranges ? ?. apply theorem_4_2_holds; auto. lra. Qed.

  Lemma smaller_covers (Π : prototypes X) L γ N :
    lipschitz_bound Π <= L -> 0 < γ <= INR (count Π) ->
    has_net X (net_scale (2 * L) γ) (N (net_scale (2 * L) γ)) ->
    has_net X (snap_scale (2 * L) (γ / 4)) (N (snap_scale (2 * L) (γ / 4))) ->
    has_cover (class X (count Π) (2 * L)) (γ / 4)
      (exp (Rmin (log_cover_size (INR (count Π)) (2 * L) γ N)
                 (log_parametric_cover_size (INR (count Π)) (2 * L) (γ / 4) N))).
  Proof.
    intros HL ? ? ?. apply Rmin_case; [now apply grid_covers |]. apply ranges in HL.
    apply parametric_cover_holds; auto using two_prototypes. lra.
  Qed.
End Bound.

Theorem linear_form_holds : linear_form.
Proof.
  intros X P m δ α δs H. apply (by_failure (proj1 H) (fails_rarely _ _ _ _ _ H (INR m))).
  intros s _ Hs Π L γ N HL Hγ Hnet er Her Hnet' C λ Hλ.
  apply (sample_linear _ _ _ _ _ H); auto. now apply (smaller_covers _ _ _ _ _ H).
Qed.

Theorem kl_form_holds : kl_form.
Proof.
  intros X P m δ α δs H HC. apply (by_failure (proj1 H) (ever_fails_rarely _ _ _ _ _ H HC)).
  intros s _ Hs Π L γ N HL Hγ Hnet er Her Hnet' C.
  destruct (nat_above (cost α δs (count Π) L γ)) as [n Hn%Rlt_le].
  assert (plausible er (margin_error s γ (discriminant Π)) (C / INR m)).
  { eapply sample_plausible; eauto. now apply (smaller_covers _ _ _ _ _ H). }
  split; [auto using plausible_kl_bound |]. intros.
  apply plausible_entropy; auto using margin_error_nonneg.
  destruct Her as [-> | ->]; apply probability_range, H.
Qed.

(** At λ = 1 our bound is at most 2·er^γ + 2C/m. *)
Lemma linear_bound_at_1 q C m : 0 <= q + C / m -> linear_bound q C m 1 <= 2 * (q + C / m).
Proof.
  intros H. assert (exp (- (1)) <= / 2).
  { rewrite exp_Ropp. apply Rinv_le_contravar; [lra | apply (exp_ineq1_le 1)]. }
  apply div_le; nra.
Qed.

Theorem theorem_5_1_holds : theorem_5_1.
Proof.
  intros X P m δ α δs H. apply (by_failure (proj1 H) (fails_rarely _ _ _ _ _ H (INR m))).
  intros s _ Hs Π L γ N HL Hγ Hnet er Her. eapply Rle_trans.
  { pose proof (grid_covers _ _ _ _ _ H Π L γ N HL Hγ Hnet) as Hcover.
    apply (sample_linear _ _ _ _ _ H s Π L γ _ er HL Hγ Hcover Her 1 Hs Rlt_0_1). }
  destruct (ranges _ _ _ _ _ H Π L HL) as (Hk & [Ha Ha1] & [Hd Hd1]).
  destruct H as (_ & Hm%lt_0_INR & _), Hγ.
  pose proof (margin_error_nonneg s γ (discriminant Π)).
  unfold margin_bound, zero_error_bound, cost. set (k := INR (count Π)) in *.
  assert (0 <= log_cover_size k (2 * L) γ N).
  { destruct Hnet as (net & ? & _). pose (size_nonneg net).
    apply Rmult_le_pos; [lra |]. apply ln_nonneg, le_div; [easy |]. clear - Hk H0. nra. }
  set (w := γ * α _ * δs _). assert (0 < w) by (unfold w; positive).
  assert (w <= γ * 1 * 1) by (repeat apply Rmult_le_compat; try lra; left; positive).
  assert (0 <= ln (2 * k / w)) by (apply ln_nonneg, le_div; lra).
  assert (ln (2 * k / w) <= ln (4 * k / w)) by (apply ln_le; [positive | apply div_le_div; lra]).
  set (lnM := log_cover_size _ _ _ _) in *.
  assert (0 <= (lnM + ln (2 * k / w)) / INR m) by (apply le_div; lra).
  assert ((lnM + ln (2 * k / w)) / INR m <= (lnM + ln (4 * k / w)) / INR m)
    by (apply div_le_div; lra).
  eapply Rle_trans; [apply linear_bound_at_1 |]; lra.
Qed.

Theorem corollary_5_3_holds : corollary_5_3.
Proof.
  intros X P m δ α δs H. eapply Rle_trans; [apply (theorem_5_1_holds _ _ _ _ _ _ H) |].
  apply probability_le; [apply product_expectation, H |].
  intros s Hs Π L γ N HL Hγ Hnet er Her Hzero. specialize (Hs Π L γ N HL Hγ Hnet er Her).
  unfold margin_bound in Hs. lra.
Qed.

Theorem corollary_5_2_holds : corollary_5_2.
Proof.
  intros X P m δ HP Hm Hδ. pose proof (default_setting X P m δ HP Hm Hδ) as H.
  eapply Rle_trans; [apply (theorem_5_1_holds _ _ _ _ _ _ H) |].
  apply probability_le; [now apply product_expectation |].
  intros s Hs Π L γ N HL Hγ Hnet er Her. eapply Rle_trans; [now apply (Hs Π L γ N) |].
  destruct (ranges _ _ _ _ _ H Π L HL) as ([? ?] & _), Hγ, Hδ. apply lt_0_INR in Hm.
  destruct (level_range L) as (Hi%lt_0_INR & Hlevel & _); [lra |]. pose proof PI_RGT_0.
  apply Rplus_le_compat_l, Rmult_le_compat_l, Rplus_le_compat_l; [left; positive |].
  replace (4 * _ / _) with (PI ^ 4 * INR (count Π) ^ 3 * INR (level L) ^ 2 / (9 * γ * δ))
    by (unfold square_weight; field; lra).
  apply ln_le; [positive |]. apply div_le_div; [positive |].
  apply Rmult_le_compat_l; [left; positive | apply pow_incr; lra].
Qed.
