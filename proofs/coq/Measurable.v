(** Finite distributions meet every hypothesis, and countable classes reduce to them. *)

From Soi Require Export Margins.

Lemma mean_le {Z} (masses : list (R * Z)) f g : (forall a, In a masses -> 0 <= fst a) ->
  (forall a, In a masses -> f (snd a) <= g (snd a)) -> finite_mean masses f <= finite_mean masses g.
Proof. intros. apply sum_le. intros. apply Rmult_le_compat_l; auto. Qed.

Lemma mean_shift {Z} (masses : list (R * Z)) f c :
  finite_mean masses (fun z => f z + c) = finite_mean masses f + c * sum fst masses.
Proof. unfold finite_mean. induction masses; simpl; lra. Qed.

Lemma mean_continuous {Z} (masses : list (R * Z)) :
  (forall a, In a masses -> 0 <= fst a) -> sum fst masses = 1 -> continuous (finite_mean masses).
Proof.
  intros Hmass Hsum fs f Hfs _ Hlub c Hc. apply Rnot_lt_le. intros Habove.
  set (ε := (finite_mean masses f - c) / 2). assert (Hε : 0 < ε) by (unfold ε; lra).
  assert (Hgrows : forall z n n', (n <= n')%nat -> fs n z <= fs n' z).
  { induction 1 as [| n' _ IH]; [lra |]. pose (Hfs n' z). lra. }
  assert (Hnear : forall z, exists n, f z <= fs n z + ε).
  { intros z. apply NNPP. intros H. enough (f z <= f z - ε) by lra. apply Hlub. intros y [n ->].
    apply Rnot_lt_le. contradict H. exists n. lra. }
  assert (exists n, forall a, In a masses -> f (snd a) <= fs n (snd a) + ε) as [n Hn].
  { clearbody ε. clear - Hgrows Hnear. induction masses as [| a l [n IH]]; [now exists O |].
    destruct (Hnear (snd a)) as [n' ?]. exists (n + n')%nat. intros b Hb.
    pose (Hgrows (snd b) n (n + n')%nat ltac:(lia)).
    pose (Hgrows (snd b) n' (n + n')%nat ltac:(lia)).
    destruct Hb as [-> | ?%IH]; lra. }
  apply (mean_le _ f (fun z => fs n z + ε) Hmass) in Hn. rewrite mean_shift, Hsum in Hn.
  specialize (Hc n). unfold ε in Hn. lra.
Qed.

Theorem finite_support_holds : finite_support.
Proof.
  intros Z masses Hmass Hsum. split; [split | now apply mean_continuous].
  - intros c. transitivity (c * sum fst masses); [| rewrite Hsum; ring].
    rewrite <- sum_scale. apply sum_ext. intros. ring.
  - auto using mean_le.
  - intros f g _ _. unfold finite_mean. rewrite <- sum_add. apply sum_le. intros. lra.
  - intros c f _ _. unfold finite_mean. rewrite <- sum_scale. apply sum_ext. intros. ring.
Qed.

(** * Fubini's theorem for finite support *)

Definition linear {Z} (L : (Z -> R) -> R) := forall I (l : list I) c f,
  L (fun z => sum (fun i => c i * f i z) l) = sum (fun i => c i * L (f i)) l.

Lemma linear_sum {Z I} L (f : I -> Z -> R) l : linear L ->
  L (fun z => sum (fun i => f i z) l) = sum (fun i => L (f i)) l.
Proof.
  intros H. rewrite (sum_ext _ (fun i => 1 * L (f i))), <- H by (intros; ring).
  f_equal. extensionality z. apply sum_ext. intros. ring.
Qed.

Lemma linear_nested {Y Z} (L : (Y -> R) -> R) (L' : (Z -> R) -> R) I (l : list I) c f :
  linear L -> linear L' -> L (fun y => L' (fun z => sum (fun i => c i * f i y z) l))
  = sum (fun i => c i * L (fun y => L' (f i y))) l.
Proof. intros H H'. rewrite <- H. f_equal. extensionality y. apply H'. Qed.

Section Finite.
  Context {Z : Type} (masses : list (R * Z)).
  Let E := finite_mean masses.

  Lemma mean_linear : linear E.
  Proof.
    intros I l c f. unfold E, finite_mean. erewrite sum_ext by (intros; symmetry; apply sum_scale).
    rewrite sum_swap. apply sum_ext. intros. rewrite <- sum_scale. apply sum_ext. intros. ring.
  Qed.

  Lemma product_linear m : linear (product E m).
  Proof.
    induction m; intros I l c f; [easy |].
    now apply (linear_nested E _ I l c (fun i z s => f i (z :: s)) mean_linear).
  Qed.

  Lemma mean_commutes {Y} (L : (Y -> R) -> R) g : linear L ->
    L (fun y => E (fun z => g z y)) = E (fun z => L (g z)).
  Proof. intros H. apply (H _ masses fst (fun a => g (snd a))). Qed.

  Lemma twice_step m φ : twice E (S m) φ
    = E (fun z => E (fun z' => twice E m (fun s s' => φ (z :: s) (z' :: s')))).
  Proof.
    unfold twice. simpl. f_equal. extensionality z.
    apply (mean_commutes _ (fun z' s => product E m (fun s' => φ (z :: s) (z' :: s')))),
      product_linear.
  Qed.

  Lemma twice_mixed m :
    forall σ φ, twice E m (fun s s' => φ (mix σ s s') (mix σ s' s)) = twice E m φ.
  Proof.
    induction m as [| m IH]; intros [| b σ] φ; try easy. rewrite !twice_step.
    destruct b; [rewrite (mean_commutes E _ mean_linear) |]; f_equal; extensionality z;
      f_equal; extensionality z'; apply (IH σ (fun s s' => φ (z :: s) (z' :: s'))).
  Qed.

  Lemma finite_exchangeable m φ : exchangeable E m φ.
  Proof.
    intros σs. right. rewrite <- sum_constant.
    erewrite sum_ext by (intros σ _; symmetry; apply (twice_mixed m σ)). unfold twice.
    rewrite <- linear_sum by apply product_linear. f_equal. extensionality s.
    symmetry. apply linear_sum, product_linear.
  Qed.

  Lemma marked_first σ : forall φ,
    product E (length σ) (fun s => φ (marked true σ s) (marked false σ s))
    = product E (length (marked true σ σ)) (fun c => product E (length (marked false σ σ)) (φ c)).
  Proof.
    induction σ as [| [] σ IH]; intros φ; [easy | |].
    - apply (f_equal E). extensionality z. apply (IH (fun c => φ (z :: c))).
    - etransitivity; [| symmetry; apply (mean_commutes _ (fun z c =>
        product E (length (marked false σ σ)) (fun s => φ c (z :: s)))), product_linear].
      apply (f_equal E). extensionality z. apply (IH (fun c s => φ c (z :: s))).
  Qed.
End Finite.

Theorem finite_measurability_holds : finite_measurability.
Proof.
  intros X masses. repeat split.
  - intros A f _. unfold finite_mean. rewrite <- sum_add. apply sum_ext. intros.
    split_indicators; try lra; tauto.
  - intros m F t φ _. apply finite_exchangeable.
  - intros errs σ level fails. right. apply marked_first.
Qed.

(** * Finitely many measurable events cannot tell a distribution from a finite one *)

Section Cells.
  Context {Z : Type} (P : (Z -> R) -> R) (HP : expectation P).

  Definition alike (events : list (Z -> Prop)) z z' := forall A, In A events -> (A z <-> A z').

  Lemma cells events : (forall A, In A events -> measurable P A) -> forall B : Z -> Prop,
    exists masses, (forall a, In a masses -> 0 <= fst a) /\ forall f b, (forall z, 0 <= f z <= b) ->
      (forall z z', B z -> B z' -> alike events z z' -> f z = f z') ->
      P (fun z => indicator (B z) * f z) = finite_mean masses f.
  Proof.
    induction events as [| A events IH]; intros Hevents B.
    - destruct (classic (exists z, B z)) as [[z0 H] | H].
      + exists [(chance P B, z0)]. split.
        * intros a [<- | []]. apply (E_range _ _ 0 1 HP). intros. apply indicator_range.
        * intros f b Hf Hsame. unfold finite_mean, chance. simpl.
          rewrite Rplus_0_r, Rmult_comm, <- (E_scale P HP); [| apply Hf | auto].
          f_equal. extensionality z. split_indicators; [rewrite (Hsame z z0) by easy |]; ring.
      + exists []. split; [easy |]. intros f _ _ _. apply Rle_antisym; apply (E_range _ _ 0 0 HP);
          intros z; split_indicators; try lra; exfalso; eauto.
    - specialize (IH (fun A H => Hevents A (or_intror H))).
      destruct (IH (fun z => B z /\ A z)) as (inside & ? & Hinside).
      destruct (IH (fun z => B z /\ ~ A z)) as (outside & ? & Houtside).
      exists (inside ++ outside). split; [intros a [|]%in_app_iff; auto |]. intros f b Hf Hsame.
      rewrite (Hevents A (or_introl eq_refl))
        by (exists b; intros z; pose (Hf z); split_indicators; lra).
      unfold finite_mean in *. rewrite sum_app, <- (Hinside f b Hf), <- (Houtside f b Hf).
      + f_equal; f_equal; extensionality z; split_indicators; try ring; tauto.
      + intros z z' [] [] ?. apply Hsame; auto. intros ? [<- |]; [tauto | auto].
      + intros z z' [] [] ?. apply Hsame; auto. intros ? [<- |]; [tauto | auto].
  Qed.

  Lemma alike_refl events s : Forall2 (alike events) s s.
  Proof. now induction s; constructor. Qed.

  Lemma finite_likeness events : (forall A, In A events -> measurable P A) ->
    exists masses, expectation (finite_mean masses) /\ forall m f b, (forall s, 0 <= f s <= b) ->
      (forall s s', Forall2 (alike events) s s' -> f s = f s') ->
      product P m f = product (finite_mean masses) m f.
  Proof.
    intros Hevents. destruct (cells events Hevents (fun _ => True)) as (masses & Hmass & H).
    assert (Hsame : forall f b, (forall z, 0 <= f z <= b) ->
      (forall z z', alike events z z' -> f z = f z') -> P f = finite_mean masses f).
    { intros f b ? ?. rewrite <- (H f b) by auto. f_equal. extensionality z.
      split_indicators; [ring | easy]. }
    exists masses. split.
    - apply finite_support_holds; [easy |].
      rewrite <- (E_constant P HP 1), (Hsame _ 1) by (intros; lra). apply sum_ext. intros. ring.
    - induction m as [| m IH]; intros f b Hf Hlike; [easy |]. simpl. rewrite (Hsame _ b).
      + f_equal. extensionality z. apply (IH _ b); [easy |]. intros. apply Hlike. now constructor.
      + intros z. now apply E_range; [apply product_expectation |].
      + intros z z' ?. f_equal. extensionality s. auto using alike_refl.
  Qed.

  Lemma mix_alike events σ :
    forall s t s' t', Forall2 (alike events) s t -> Forall2 (alike events) s' t' ->
    Forall2 (alike events) (mix σ s s') (mix σ t t').
  Proof. induction σ as [| [] σ IH]; intros s t s' t' [|] [|]; simpl; auto. Qed.

  Lemma simple_exchangeable events m φ : (forall A, In A events -> measurable P A) ->
    (forall s s', 0 <= φ s s' <= 1) ->
    (forall s t s' t', Forall2 (alike events) s t -> Forall2 (alike events) s' t' ->
    φ s s' = φ t t') ->
    exchangeable P m φ.
  Proof.
    intros (masses & _ & H)%finite_likeness Hrange Hlike σs.
    assert (Hsame : forall ψ b, (forall s s', 0 <= ψ s s' <= b) ->
      (forall s t s' t', Forall2 (alike events) s t -> Forall2 (alike events) s' t' ->
      ψ s s' = ψ t t') ->
      twice P m ψ = twice (finite_mean masses) m ψ).
    { intros ψ b ? ?. unfold twice. rewrite (H m _ b).
      - f_equal. extensionality s. apply (H m _ b); auto using alike_refl.
      - intros s. now apply E_range; [apply product_expectation |].
      - intros s t ?. f_equal. extensionality s'. auto using alike_refl. }
    rewrite (Hsame φ 1), (Hsame _ (size σs)); [apply finite_exchangeable | | | easy | easy].
    - intros. now apply sum_range.
    - intros. apply sum_ext. auto using mix_alike.
  Qed.
End Cells.

Lemma hits_alike {Z} (same : Z -> Z -> Prop) (A : Z -> Prop) s t :
  Forall2 same s t -> (forall z z', same z z' -> A z <-> A z') -> hits A s = hits A t.
Proof.
  intros H HA. induction H as [| z z' ? ? Hz%HA]; simpl; f_equal; [| easy].
  apply Rle_antisym; apply indicator_le, Hz.
Qed.

Fixpoint most (a : nat -> R) (n : nat) : R :=
  match n with O => a O | S k => Rmax (most a k) (a n) end.

Lemma most_attained a n : a n <= most a n /\ exists i, most a n = a i.
Proof.
  split; [destruct n; [apply Rle_refl | apply Rmax_r] |].
  induction n; simpl; [| apply Rmax_case]; eauto.
Qed.

Theorem countable_classes_holds : countable_classes.
Proof.
  intros X fs P m HP HC Hmeasurable t φ Hφ σs. pose proof (product_expectation P m HP) as HPm.
  pose proof (product_continuous P m HP HC) as HCm.
  set (φs n s s' := most (fun i => gap t (fs i) s s') n).
  assert (Hrange : forall s s', 0 <= φ s s' <= 1)
    by (intros; apply (supremum_range _ t φ Hφ); exists (fs O); now exists O).
  assert (Hle : forall n s s', 0 <= φs n s s' <= φ s s').
  { intros n s s'. unfold φs.
    destruct (most_attained (fun i => gap t (fs i) s s') n) as (_ & i & ->).
    split; [apply gap_range | apply Hφ; eauto]. }
  assert (Hunit : forall n s s', 0 <= φs n s s' <= 1)
    by (intros n s s'; pose (Hle n s s'); pose (Hrange s s'); lra).
  assert (Hfinite : forall n, exchangeable P m (φs n)).
  { intros n. apply (simple_exchangeable P HP (flat_map (fun i => [below t (fs i);
      below 0 (fs i)]) (seq 0 (S n)))); [| easy |].
    - now intros A (i & _ & [<- | [<- | []]])%in_flat_map.
    - intros s u s' u' Hs Hs'.
      assert (H : forall i, (i <= n)%nat -> gap t (fs i) s s' = gap t (fs i) u u').
      { intros i Hi. unfold gap. apply f_equal, f_equal, f_equal2; [apply f_equal |];
          (eapply hits_alike; [eassumption |]);
          intros z z' Hz; rewrite (Hz (below _ (fs i))); try easy;
          apply in_flat_map; exists i; rewrite in_seq; simpl; (split; [lia | auto]). }
      unfold φs. clear - H. induction n; cbn [most]; [| f_equal]; auto. }
  destruct (inner_rises _ φs φ HPm HCm) as (H1 & H2 & H3).
  { intros s. repeat split; try apply Hle; try apply Hrange; [apply Rmax_l | intros y [n ->];
      apply Hle |].
    intros b Hb. apply Hφ. intros y (f & [n ->] & ->).
    eapply Rle_trans; [apply (most_attained (fun i => gap t (fs i) s z) n) | apply Hb;
      now exists n]. }
  set (mixed (ψ : list (X * bool) -> _) s s' := sum (fun σ => ψ (mix σ s s') (mix σ s' s)) σs).
  assert (Hmixed : forall ψ, (forall s s', 0 <= ψ s s' <= 1) -> (forall s, bounded (mixed ψ s))
    /\ bounded (fun s => product P m (mixed ψ s)) /\ 0 <= twice P m (mixed ψ)).
  { intros ψ Hψ. assert (G : forall s s', 0 <= mixed ψ s s' <= size σs)
      by (intros; now apply sum_range).
    pose proof (fun s => E_range _ _ _ _ HPm (G s)) as G'.
    repeat split; [intros s; exists (size σs); intros s'; pose (G s s'); lra
      | exists (size σs); intros s; pose (G' s); lra | apply (E_range _ _ _ _ HPm G')]. }
  destruct (Hmixed φ Hrange) as (? & ? & ?), (size_nonneg σs) as [Hsize | <-];
    [| now rewrite Rmult_0_l].
  rewrite Rmult_comm, <- le_div by easy. apply (HCm _ _ H1 H2 H3). intros n.
  rewrite le_div, Rmult_comm by easy. eapply Rle_trans; [apply Hfinite |].
  destruct (Hmixed _ (Hunit n)) as (? & ? & _). apply HPm; auto. intros s.
  apply (E_monotone _ HPm (mixed (φs n) s) (mixed φ s)); auto. intros s'. apply sum_le. intros.
  apply Hle.
Qed.
