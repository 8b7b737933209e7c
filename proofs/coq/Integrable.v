(** The kernel's expectation, and proofs of its axioms. A distribution is given only on bounded
    functions. An unbounded one is integrable if the means of its truncations are bounded. *)

From Soi Require Export Kernel.

Record distribution (Point : Type) := {
  bounded_mean :> (Point -> R) -> R;
  mean_sublinear : expectation bounded_mean;
  mean_additive : forall f g, bounded f -> bounded g ->
    bounded_mean (fun w => f w + g w) = bounded_mean f + bounded_mean g }.

Section Integrable.
  Context {Point : Type} (P : distribution Point).
  Implicit Types f g h : Point -> R.

  (** The mean of f's positive part, cut off at c. *)
  Definition cut f c w := Rmax 0 (Rmin (f w) c).
  Definition cuts f y := exists c, y = P (cut f c).
  Definition finite f := bound (cuts f).

  Lemma some_cut f : exists y, cuts f y.
  Proof. now exists (P (cut f 0)), 0. Qed.

  Lemma upper_exists f : { y | finite f -> is_lub (cuts f) y }.
  Proof.
    destruct (completeness (fun y => cuts f y /\ finite f \/ y = 0 /\ ~ finite f)) as [y Hy].
    - destruct (classic (finite f)) as [[b Hb] | H].
      + exists b. intros y [[? _] | [_ []]]; [auto | now exists b].
      + exists 0. intros y [[_ ?] | [-> _]]; [easy | lra].
    - destruct (classic (finite f)), (some_cut f) as [y ?]; [exists y | exists 0]; tauto.
    - exists y. intros H. destruct Hy as [Habove Hleast]. split.
      + intros z ?. apply Habove. tauto.
      + intros b Hb. apply Hleast. intros z [[? _] | [_ ?]]; [auto | easy].
  Qed.

  Definition upper f := proj1_sig (upper_exists f).
  Definition integrable f := finite (fun w => Rabs (f w)).
  Definition mean f := upper f - upper (fun w => - f w).

  Lemma cut_bounded f c : bounded (cut f c).
  Proof. exists (Rabs c). intros w. unfold cut. split_cases; lra. Qed.

  Lemma constant_bounded c : bounded (fun _ : Point => c).
  Proof. exists (Rabs c). intros _. split_cases; lra. Qed.

  Lemma sum_bounded f g : bounded f -> bounded g -> bounded (fun w => f w + g w).
  Proof. intros [a Ha] [b Hb]. exists (a + b). intros w. pose (Ha w). pose (Hb w). lra. Qed.

  Lemma scaled_bounded x f : 0 <= x -> bounded f -> bounded (fun w => x * f w).
  Proof. intros ? [a Ha]. exists (x * a). intros w. pose (Ha w). nra. Qed.

  Local Hint Resolve cut_bounded constant_bounded sum_bounded scaled_bounded : core.
  Let monotone := E_monotone _ (mean_sublinear _ P).
  Let constant := E_constant _ (mean_sublinear _ P).
  Let scale := E_scale _ (mean_sublinear _ P).

  Lemma cut_le_upper f c : finite f -> P (cut f c) <= upper f.
  Proof. intros H. apply (proj2_sig (upper_exists f) H). now exists c. Qed.

  Lemma upper_le f b : (forall c, P (cut f c) <= b) -> finite f /\ upper f <= b.
  Proof.
    intros H. assert (Hb : is_upper_bound (cuts f) b) by (now intros y [c ->]).
    assert (Hf : finite f) by (now exists b). split; [| apply (proj2_sig (upper_exists f))]; easy.
  Qed.

  Lemma upper_monotone f g :
    finite g -> (forall w, f w <= Rmax 0 (g w)) -> finite f /\ upper f <= upper g.
  Proof.
    intros Hg H. apply upper_le. intros c. eapply Rle_trans, (cut_le_upper g c Hg).
    apply monotone; auto. intros w. specialize (H w). unfold cut. split_cases; lra.
  Qed.

  Lemma upper_same f g : finite g -> (forall w, Rmax 0 (f w) = Rmax 0 (g w)) -> upper f = upper g.
  Proof.
    intros Hg H. destruct (upper_monotone f g Hg) as [Hf ?]; [intros; rewrite <- H; apply Rmax_r |].
    destruct (upper_monotone g f Hf); [intros; rewrite H; apply Rmax_r | lra].
  Qed.

  Definition plus f w := Rmax 0 (f w).

  Lemma upper_add f g : finite f -> finite g ->
    let h w := plus f w + plus g w in finite h /\ upper h = upper f + upper g.
  Proof.
    intros Hf Hg h. destruct (upper_le h (upper f + upper g)) as [Hh ?].
    { intros c. pose (cut_le_upper f c Hf). pose (cut_le_upper g c Hg).
      enough (P (cut h c) <= P (cut f c) + P (cut g c)) by lra.
      rewrite <- mean_additive by auto. apply monotone; auto.
      intros w. unfold cut, h, plus. split_cases; lra. }
    split; [easy |]. enough (upper f <= upper h - upper g) by lra.
    apply upper_le. intros a. enough (upper g <= upper h - P (cut f a)) by lra.
    apply upper_le. intros b. pose (cut_le_upper h (Rmax 0 a + Rmax 0 b) Hh).
    enough (P (cut f a) + P (cut g b) <= P (cut h (Rmax 0 a + Rmax 0 b))) by lra.
    rewrite <- mean_additive by auto. apply monotone; auto. intros w.
    assert (forall u c, 0 <= Rmax 0 (Rmin u c) /\ Rmax 0 (Rmin u c) <= Rmax 0 c
      /\ Rmax 0 (Rmin u c) <= Rmax 0 u) as Hcut by (intros; split_cases; lra).
    pose (Hcut (f w) a). pose (Hcut (g w) b). unfold cut at 3. eapply Rle_trans, Rmax_r.
    unfold cut, h, plus. apply Rmin_glb; lra.
  Qed.

  Lemma upper_constant x : finite (fun _ => x) /\ upper (fun _ => x) = Rmax 0 x.
  Proof.
    destruct (upper_le (fun _ => x) (Rmax 0 x)) as [H ?].
    - intros c. unfold cut. rewrite constant. split_cases; lra.
    - split; [easy |]. generalize (cut_le_upper _ x H). unfold cut. rewrite constant.
      split_cases; lra.
  Qed.

  Lemma upper_scale_le x f g : 0 < x -> finite f -> (forall w, g w = x * f w) ->
    finite g /\ upper g <= x * upper f.
  Proof.
    intros Hx Hf H. apply upper_le. intros c. pose (cut_le_upper f (c / x) Hf).
    enough (P (cut g c) <= x * P (cut f (c / x))) by nra.
    rewrite <- scale by (auto; lra). apply monotone; auto with real. intros w. unfold cut.
    rewrite H. replace c with (x * (c / x)) at 1 by (field; lra). split_cases; nra.
  Qed.

  Lemma upper_scale x f g : 0 < x -> finite f -> (forall w, g w = x * f w) ->
    finite g /\ upper g = x * upper f.
  Proof.
    intros Hx Hf H. destruct (upper_scale_le x f g) as [Hg ?]; auto. split; [easy |].
    destruct (upper_scale_le (/ x) g f) as [_ Hle];
      [positive | easy | intros; rewrite H; field; lra |].
    rewrite Rmult_comm in Hle. apply le_div in Hle; lra.
  Qed.

  Lemma integrable_parts f : integrable f <-> finite f /\ finite (fun w => - f w).
  Proof.
    split.
    - split; apply (upper_monotone _ _ H); intros; split_cases; lra.
    - intros [Hp Hn]. apply (upper_monotone _ _ (proj1 (upper_add _ _ Hp Hn))).
      intros. unfold plus. split_cases; lra.
  Qed.

  Lemma expectation_dominated f g :
    integrable g /\ (forall w, Rabs (f w) <= Rabs (g w)) -> integrable f.
  Proof. intros [Hg H]. apply (upper_monotone _ _ Hg). intros. eapply Rle_trans, Rmax_r. auto. Qed.

  Lemma expectation_constant x : integrable (fun _ => x) /\ mean (fun _ => x) = x.
  Proof.
    split; [apply (upper_constant (Rabs x)) |]. unfold mean.
    rewrite (proj2 (upper_constant x)), (proj2 (upper_constant (- x))). split_cases; lra.
  Qed.

  Lemma expectation_monotone f g :
    integrable f /\ integrable g /\ (forall w, f w <= g w) -> mean f <= mean g.
  Proof.
    rewrite !integrable_parts. intros ([_ Hf] & [Hg _] & H). unfold mean.
    destruct (upper_monotone f g Hg), (upper_monotone (fun w => - g w) _ Hf); try lra;
      intros; specialize (H w); split_cases; lra.
  Qed.

  Lemma mean_add f g : integrable f -> integrable g ->
    integrable (fun w => f w + g w) /\ mean (fun w => f w + g w) = mean f + mean g.
  Proof.
    rewrite !integrable_parts. intros [Hf Hf'] [Hg Hg']. unfold mean.
    destruct (upper_add _ _ Hf Hg) as [Hp Ep], (upper_add _ _ Hf' Hg') as [Hn En].
    destruct (upper_monotone (fun w => f w + g w) _ Hp) as [Hh _],
      (upper_monotone (fun w => - (f w + g w)) _ Hn) as [Hh' _];
      try (intros; unfold plus; split_cases; lra).
    destruct (upper_add _ _ Hh Hn) as [_ E1], (upper_add _ _ Hh' Hp) as [H2 E2].
    rewrite (upper_same _ _ H2) in E1; [split; [easy | lra] |].
    intros w. f_equal. unfold plus.
    rewrite (Rmax_right 0 (_ + Rmax 0 (g w))), (Rmax_right 0 (_ + Rmax 0 (- g w)));
      split_cases; lra.
  Qed.

  Lemma mean_scale x f :
    integrable f -> integrable (fun w => x * f w) /\ mean (fun w => x * f w) = x * mean f.
  Proof.
    destruct (Rtotal_order x 0) as [Hx | [-> | Hx]].
    2: { intros _. replace (fun w => 0 * f w) with (fun _ : Point => 0) by (extensionality w; ring).
      rewrite Rmult_0_l. apply expectation_constant. }
    all: rewrite !integrable_parts; intros [Hp Hn]; unfold mean.
    - destruct (upper_scale (- x) _ (fun w => x * f w) ltac:(lra) Hn ltac:(intros; simpl; ring)),
        (upper_scale (- x) _ (fun w => - (x * f w)) ltac:(lra) Hp ltac:(intros; simpl; ring)).
      split; [easy | lra].
    - destruct (upper_scale x _ (fun w => x * f w) Hx Hp ltac:(easy)),
        (upper_scale x _ (fun w => - (x * f w)) Hx Hn ltac:(intros; simpl; ring)).
      split; [easy | lra].
  Qed.

  Lemma expectation_linear f g x y : integrable f /\ integrable g ->
    integrable (fun w => x * f w + y * g w)
    /\ mean (fun w => x * f w + y * g w) = x * mean f + y * mean g.
  Proof.
    intros [[Hf <-]%(mean_scale x) [Hg <-]%(mean_scale y)]. exact (mean_add _ _ Hf Hg).
  Qed.

  (** On bounded functions it is the distribution's own expectation. *)
  Lemma mean_bounded f : bounded f -> integrable f /\ mean f = P f.
  Proof.
    assert (Hplus : forall f, bounded f -> bounded (plus f) /\ finite f /\ upper f = P (plus f)).
    { intros g [b Hb]. assert (Hcut : plus g = cut g b).
      { extensionality w. specialize (Hb w). unfold plus, cut. split_cases; lra. }
      destruct (upper_le g (P (plus g))) as [Hg ?].
      - intros c. apply monotone; [| rewrite Hcut |]; auto.
        intros. unfold plus, cut. split_cases; lra.
      - rewrite Hcut in *. pose (cut_le_upper g b Hg). repeat split; auto. lra. }
    intros Hf. destruct (Hplus f Hf) as (_ & ? & Ep), (Hplus (fun w => - f w)) as (? & ? & En).
    { destruct Hf as [b Hb]. exists b. intros w. specialize (Hb w). lra. }
    split; [now apply integrable_parts |]. unfold mean. rewrite Ep, En.
    enough (P (plus f) = P f + P (plus (fun w => - f w))) by lra.
    rewrite <- mean_additive by easy. f_equal. extensionality w. unfold plus. split_cases; lra.
  Qed.

  Lemma expectation_null A f :
    mean (fun w => if_else (A w) 1 0) = 1 /\ (forall w, A w -> f w = 0) ->
    integrable f /\ mean f = 0.
  Proof.
    set (h w := if_else (A w) 1 0). intros [Hsure H].
    assert (Hh : bounded h) by (exists 1; intros w; unfold h, if_else; split_indicators; lra).
    rewrite (proj2 (mean_bounded h Hh)) in Hsure.
    assert (Hnull : forall g, (forall w, A w -> g w = 0) -> finite g /\ upper g = 0).
    { intros g Hg. destruct (upper_le g 0) as [Hfin ?].
      - intros c. pose proof (Rabs_pos c). enough (P (cut g c) + Rabs c * P h <= Rabs c) by nra.
        rewrite <- scale, <- mean_additive by auto. eapply Rle_trans, Req_le, constant.
        apply monotone; auto. intros w. unfold h, if_else, cut.
        split_indicators; [rewrite Hg by easy |]; clear; split_cases; nra.
      - split; [easy |]. pose (cut_le_upper g 0 Hfin).
        enough (P (fun _ => 0) <= P (cut g 0)) by (rewrite constant in *; lra).
        apply monotone; auto. intros. apply Rmax_l. }
    unfold mean. rewrite integrable_parts.
    destruct (Hnull f H) as [? ->], (Hnull (fun w => - f w)) as [? ->].
    - intros. rewrite H by easy. ring.
    - split; [easy | ring].
  Qed.
End Integrable.

(** There is a distribution wherever there is a point. *)
Definition certainly {Point : Type} (w : Point) : distribution Point.
Proof. refine {| bounded_mean f := f w |}; [split |]; auto using Rle_refl. Defined.
