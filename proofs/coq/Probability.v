(** Products, the union bound and the Chernoff step, from the laws of an expectation. *)

From Soi Require Export Basics.

Lemma bounded_constant {Z} c : bounded (fun _ : Z => c).
Proof. exists (Rabs c). intros. apply abs_le. lra. Qed.

Lemma bounded_unit {Z} (f : Z -> R) : (forall z, 0 <= f z <= 1) -> bounded f.
Proof. intros H. exists 1. intros z. specialize (H z). lra. Qed.

Lemma bounded_indicator {Z} (A : Z -> Prop) : bounded (fun z => indicator (A z)).
Proof. apply bounded_unit. intros. apply indicator_range. Qed.

Lemma bounded_add {Z} (f g : Z -> R) : bounded f -> bounded g -> bounded (fun z => f z + g z).
Proof. intros [a Ha] [b Hb]. exists (a + b). intros z. pose (Ha z). pose (Hb z). lra. Qed.

Lemma bounded_scale {Z} c (f : Z -> R) : 0 <= c -> bounded f -> bounded (fun z => c * f z).
Proof. intros Hc [a Ha]. exists (c * a). intros z. pose (Ha z). nra. Qed.

Lemma bounded_cons {Z} (f : list Z -> R) z : bounded f -> bounded (fun rest => f (z :: rest)).
Proof. intros [a Ha]. now exists a. Qed.

#[export] Hint Resolve bounded_constant bounded_indicator bounded_add bounded_scale
  bounded_cons : core.

Lemma E_range {Z} E (f : Z -> R) a b : expectation E -> (forall z, a <= f z <= b) -> a <= E f <= b.
Proof.
  intros HE H. assert (bounded f).
  { exists (Rmax (- a) b). intros z. specialize (H z). split_cases; lra. }
  rewrite <- (E_constant E HE a), <- (E_constant E HE b). split; apply HE; auto; apply H.
Qed.

Lemma E_affine {Z} E (f : Z -> R) a c : expectation E -> bounded f -> 0 <= c ->
  E (fun z => a + c * f z) = a + c * E f.
Proof.
  intros HE Hf Hc. rewrite <- (E_scale E HE) by easy. apply Rle_antisym.
  - rewrite <- (E_constant E HE a) at 1. apply (E_add E HE); auto.
  - pose proof (E_add E HE (fun _ => - a) (fun z => a + c * f z) ltac:(auto) ltac:(auto)) as H.
    rewrite (E_constant E HE) in H. cbv beta in H.
    replace (fun z => - a + _) with (fun z => c * f z) in H by (extensionality z; ring). lra.
Qed.

(** The expectation of a function that is a where A holds, and b elsewhere. *)
Lemma E_cases {Z} E (A : Z -> Prop) f a b : expectation E -> a <= b ->
  (forall z, A z -> f z = a) -> (forall z, ~ A z -> f z = b) ->
  E f = probability E A * a + (1 - probability E A) * b.
Proof.
  intros HE ? Ha Hb. replace f with (fun z => a + (b - a) * indicator (~ A z)).
  - rewrite E_affine by (auto; lra). unfold probability. ring.
  - extensionality z. split_indicators; [rewrite Hb | rewrite Ha]; try ring; tauto.
Qed.

Lemma E_sum {Z I} E (f : I -> Z -> R) l : expectation E -> (forall i, bounded (f i)) ->
  bounded (fun z => sum (fun i => f i z) l)
  /\ E (fun z => sum (fun i => f i z) l) <= sum (fun i => E (f i)) l.
Proof.
  intros HE Hf. induction l as [| i l [? ?]]; simpl; split; auto; [right; apply HE |].
  eapply Rle_trans; [apply (E_add E HE); auto | lra].
Qed.

(** * The product *)

Lemma product_expectation {Z} (E : (Z -> R) -> R) m : expectation E -> expectation (product E m).
Proof.
  intros HE. induction m as [| m IH]; [split; simpl; auto using Rle_refl |].
  assert (B : forall f, bounded f -> bounded (fun z => product E m (fun rest => f (z :: rest)))).
  { intros f [a Ha]. exists a. intros z. now apply E_range. }
  split; simpl.
  - intros c. rewrite (E_constant _ IH). apply HE.
  - intros f g Hf Hg H. apply HE; auto. intros z. apply IH; auto.
  - intros f g Hf Hg. eapply Rle_trans; [| apply (E_add E HE); auto].
    apply (E_monotone E HE);
      [apply (B (fun s => f s + g s)) | | intros z; apply (E_add _ IH)]; auto.
  - intros c f Hc Hf. rewrite <- (E_scale E HE) by auto. f_equal. extensionality z.
    apply (E_scale _ IH); auto.
Qed.

(** Functions into [0, 1] that increase to f. *)
Definition rises {Z} (fs : nat -> Z -> R) (f : Z -> R) :=
  (forall n z, 0 <= fs n z <= fs (S n) z) /\ (forall z, f z <= 1)
  /\ forall z, is_lub (fun y => exists n, y = fs n z) (f z).

Lemma inner_rises {Y Z} E (fs : nat -> Y -> Z -> R) f : expectation E -> continuous E ->
  (forall y, rises (fun n => fs n y) (f y)) -> rises (fun n y => E (fs n y)) (fun y => E (f y)).
Proof.
  intros HE HC H.
  assert (Hle : forall n y z, 0 <= fs n y z <= f y z /\ f y z <= 1).
  { intros n y z. destruct (H y) as (Hfs & Hf & Hlub).
    repeat split; [apply Hfs | apply Hlub |]; eauto. }
  assert (Hfs : forall n y z, 0 <= fs n y z <= 1) by (intros n y z; pose (Hle n y z); lra).
  assert (Hf : forall y z, 0 <= f y z <= 1) by (intros y z; pose (Hle O y z); lra).
  split; [intros n z | split; intros z]; [split | | split]; try now apply (E_range _ _ 0 1).
  - apply HE; auto using bounded_unit. apply (H z).
  - intros y [n ->]. apply HE; auto using bounded_unit. apply Hle.
  - intros b Hb. apply (HC (fun n => fs n z)); try apply (H z). eauto.
Qed.

Lemma product_continuous {Z} (E : (Z -> R) -> R) m :
  expectation E -> continuous E -> continuous (product E m).
Proof.
  intros HE HC. induction m as [| m IH]; intros fs f Hfs Hf Hlub c Hc; simpl in *.
  { apply Hlub. now intros y [n ->]. }
  destruct (inner_rises _ (fun n z s => fs n (z :: s)) (fun z s => f (z :: s))
    (product_expectation E m HE) IH) as (H1 & H2 & H3); [easy | now apply (HC _ _ H1 H2 H3)].
Qed.

Lemma product_length {Z} (E : (Z -> R) -> R) m : forall f g,
  (forall s, length s = m -> f s = g s) -> product E m f = product E m g.
Proof.
  induction m; simpl; intros f g H; [auto |].
  f_equal. extensionality z. apply IHm. intros s <-. now apply H.
Qed.

Lemma product_le {Z} (E : (Z -> R) -> R) m f c : expectation E -> bounded f ->
  (forall s, length s = m -> f s <= c) -> product E m f <= c.
Proof.
  intros HE [B HB] H. rewrite (product_length E m f (fun s => Rmin (f s) c)).
  - apply (E_range _ _ (Rmin (- B) c) c (product_expectation E m HE)).
    intros s. specialize (HB s). split_cases; lra.
  - intros s ?%H. now rewrite Rmin_left.
Qed.

(** The subsets of m places. *)
Fixpoint masks (m : nat) : list (list bool) :=
  match m with O => [[]] | S m => map (cons true) (masks m) ++ map (cons false) (masks m) end.

Lemma in_masks m : forall σ, In σ (masks m) <-> length σ = m.
Proof.
  induction m as [| m IH]; simpl; intros σ; [rewrite length_zero_iff_nil; intuition |].
  rewrite in_app_iff, !in_map_iff. split.
  - intros [(? & <- & <-%IH) | (? & <- & <-%IH)]; easy.
  - destruct σ as [| [] σ]; intros [= ?%IH]; eauto.
Qed.

Lemma sum_masks f m :
  sum f (masks (S m)) = sum (fun σ => f (true :: σ) + f (false :: σ)) (masks m).
Proof. simpl. now rewrite sum_app, !sum_map, sum_add. Qed.

Lemma margin_error_nonneg {X} (s : list (X * bool)) γ f : 0 <= margin_error s γ f.
Proof.
  unfold margin_error. destruct (size_nonneg s) as [| <-]; [| unfold Rdiv; rewrite Rinv_0; lra].
  apply le_div; [easy |]. rewrite Rmult_0_l. apply sum_range. intros. apply indicator_range.
Qed.

(** * The union bound *)

(** A series of finite sum has only finitely many terms above ε. *)
Lemma few_heavy w total ε :
  weights w total -> 0 < ε -> exists n, forall i, ε <= w i -> (i <= n)%nat.
Proof.
  intros [Hw Hsum] Hε. apply NNPP. intros Hnone.
  assert (H : forall t, exists n, INR t * ε <= sum w (seq 1 n)).
  { induction t as [| t [n IH]]; [exists O; simpl; lra |].
    apply NNPP. intros Hsmall. apply Hnone. exists n. intros [| i] Hi; [lia |].
    apply Nat.nlt_ge. intros Hn. apply Hsmall. exists (S i). rewrite sum_last, S_INR. simpl.
    assert (sum w (seq 1 n) <= sum w (seq 1 i)) by (apply sum_longer; [left; auto | lia]). lra. }
  destruct (nat_above (total / ε)) as [t Ht], (H t) as [n Hn]. specialize (Hsum n).
  apply (Rlt_not_le _ _ Ht), le_div; lra.
Qed.

Section Events.
  Context {Z : Type} (E : (Z -> R) -> R) (HE : expectation E).
  Implicit Types A B : Z -> Prop.

  Lemma chance_le A B c : chance E B <= c -> (forall z, A z -> B z) -> chance E A <= c.
  Proof. intros. apply Rle_trans with (chance E B); [apply HE |]; auto using indicator_le. Qed.

  Lemma chance_never A c : 0 <= c -> (forall z, ~ A z) -> chance E A <= c.
  Proof.
    intros ? H. apply (E_range _ _ 0 c HE). intros z. specialize (H z).
    split_indicators; [easy | lra].
  Qed.

  Lemma probability_range A : 0 <= probability E A <= 1.
  Proof.
    pose proof (E_range E _ 0 1 HE (fun z => indicator_range (~ A z))). unfold probability. lra.
  Qed.

  Lemma probability_le A B : (forall z, A z -> B z) -> probability E A <= probability E B.
  Proof.
    intros H. apply Rplus_le_compat_l, Ropp_le_contravar.
    eapply chance_le; [apply Rle_refl | simpl; auto].
  Qed.

  Lemma union_bound {I} (A : I -> Z -> Prop) w l : (forall i, In i l -> chance E (A i) <= w i) ->
    chance E (fun z => exists i, In i l /\ A i z) <= sum w l.
  Proof.
    induction l as [| a l IH];
      simpl; intros H; [apply chance_never; [lra | now intros z (? & [] & _)] |].
    eapply Rle_trans; [| apply Rplus_le_compat; [apply H | apply IH]; auto].
    eapply Rle_trans; [| apply (E_add E HE); auto].
    apply HE; auto. intros z. split_indicators; try lra.
    exfalso. destruct H0 as (i & [<- | ?] & ?); eauto.
  Qed.

  Lemma weighted_union_bound (A : nat -> Z -> Prop) w total c ε :
    weights w total -> 0 < ε -> 0 <= c -> (forall i, (1 <= i)%nat -> chance E (A i) <= c * w i) ->
    chance E (fun z => exists i, (1 <= i)%nat /\ ε <= w i /\ A i z) <= c * total.
  Proof.
    intros Hw Hε Hc H. destruct (few_heavy w total ε Hw Hε) as [n Hn].
    apply chance_le with (fun z => exists i, In i (seq 1 n) /\ A i z).
    - eapply Rle_trans; [apply union_bound; intros i Hi%in_seq; apply H, Hi |].
      rewrite sum_scale. apply Rmult_le_compat_l; [easy | apply Hw].
    - intros z (i & ? & ?%Hn & ?). exists i. split; [apply in_seq; lia | easy].
  Qed.

  Lemma increasing_union (A : nat -> Z -> Prop) c : continuous E ->
    (forall n z, A n z -> A (S n) z) -> (forall n, chance E (A n) <= c) ->
    chance E (fun z => exists n, A n z) <= c.
  Proof.
    intros HC HA. apply HC.
    - intros n z. split; [apply indicator_range | apply indicator_le, HA].
    - intros z. apply indicator_range.
    - intros z. split; [intros y [n ->]; apply indicator_le; eauto |]. intros b Hb.
      assert (H : forall n, indicator (A n z) <= b) by eauto.
      destruct (indicator_cases (exists n, A n z)) as [[[n ?] ->] | [_ ->]];
        [generalize (H n) | generalize (H O)]; split_indicators; try lra; easy.
  Qed.
End Events.

Lemma by_failure {Z} {E : (Z -> R) -> R} {m δ} {bad good : list Z -> Prop} : expectation E ->
  chance (product E m) bad <= δ -> (forall s, length s = m -> ~ bad s -> good s) ->
  1 - δ <= probability (product E m) good.
Proof.
  intros HE H Hgood. apply Rplus_le_compat_l, Ropp_le_contravar.
  rewrite (product_length E m _ (fun s => indicator (length s = m /\ ~ good s))).
  - apply (chance_le _ (product_expectation E m HE) _ _ _ H). intros s [? ?]. apply NNPP. auto.
  - intros. apply Rle_antisym; apply indicator_le; tauto.
Qed.

(** * The Chernoff step *)

(** A probability p is plausible, at the cost c, for an event that had the frequency q. *)
Definition plausible (p q c : R) :=
  forall λ, 0 < λ -> exp (- (λ * q + c)) <= 1 - p * (1 - exp (- λ)).

Lemma plausible_mono p q c p' q' c' :
  plausible p q c -> p' <= p -> q <= q' -> c <= c' -> plausible p' q' c'.
Proof.
  intros H Hp Hq Hc λ Hλ. specialize (H λ Hλ). pose proof (exp_neg_range λ Hλ).
  assert (exp (- (λ * q' + c')) <= exp (- (λ * q + c))) by (apply -> exp_le; clear - Hλ Hq Hc; nra).
  assert (p' * (1 - exp (- λ)) <= p * (1 - exp (- λ))) by (apply Rmult_le_compat_r; lra). lra.
Qed.

Section Chernoff.
  Context {Z : Type} (E : (Z -> R) -> R) (HE : expectation E) (A : Z -> Prop).
  Let p := probability E A.
  Notation hits := (hits A).

  Lemma hits_nat s : exists n, (n <= length s)%nat /\ hits s = INR n.
  Proof.
    induction s as [| z s (n & ? & IH)]; simpl; [now exists O |].
    split_indicators; [exists (S n); rewrite S_INR | exists n]; split; first [lia | lra].
  Qed.

  Lemma tilted_bounded λ : 0 < λ -> bounded (fun s => exp (- λ * hits s)).
  Proof.
    intros Hλ. apply bounded_unit. intros s. split; [left; positive |].
    rewrite <- exp_0. apply -> exp_le. destruct (hits_nat s) as (n & _ & ->). pose (pos_INR n). nra.
  Qed.

  Lemma moment λ m : 0 < λ ->
    product E m (fun s => exp (- λ * hits s)) = (1 - p * (1 - exp (- λ))) ^ m.
  Proof.
    intros Hλ. pose proof (exp_neg_range λ Hλ) as Ht. pose proof (tilted_bounded λ Hλ).
    assert (Hbase : 0 <= 1 - p * (1 - exp (- λ)))
      by (pose (probability_range E HE A); unfold p; nra).
    induction m as [| m IH]; simpl; [now rewrite Rmult_0_r, exp_0 |].
    pose proof (pow_le _ m Hbase). set (M := _ ^ m) in *.
    replace (fun z => product E m _) with (fun z => exp (- λ * indicator (A z)) * M).
    - rewrite (E_cases E A _ (exp (- λ) * M) M HE); [fold p; ring | nra | |]; intros z ?;
        split_indicators; try tauto; rewrite ?Rmult_0_r, ?Rmult_1_r, ?exp_0; ring.
    - extensionality z. rewrite <- IH, <- (E_scale _ (product_expectation E m HE)); auto.
      + f_equal. extensionality s. now rewrite Rmult_plus_distr_l, exp_plus.
      + left. positive.
  Qed.

  (** Markov's inequality, at a λ that shows the frequency n/m to be too low. *)
  Lemma lower_tail m n C : (1 <= m)%nat -> ~ plausible p (n / INR m) (C / INR m) ->
    chance (product E m) (fun s => hits s <= n) <= exp (- C).
  Proof.
    intros Hm%lt_0_INR [λ [Hλ H%Rnot_le_lt]%imply_to_and]%not_all_ex_not.
    pose proof (product_expectation E m HE) as HP. pose proof (tilted_bounded λ Hλ).
    assert (0 <= exp (λ * n)) by (left; positive).
    apply Rle_trans with (product E m (fun s => exp (λ * n) * exp (- λ * hits s))).
    - apply HP; auto. intros s. rewrite <- exp_plus. split_indicators; [| left; positive].
      rewrite <- exp_0. apply -> exp_le. clear H. nra.
    - rewrite (E_scale _ HP) by auto.
      replace (- C) with (λ * n + INR m * ln (exp (- (λ * (n / INR m) + C / INR m))))
        by (rewrite ln_exp; field; lra).
      rewrite exp_plus. apply Rmult_le_compat_l; [easy |].
      eapply Rle_trans;
        [right; now apply moment | eapply Rle_trans; [| right; symmetry;
          apply Rpower_pow, exp_pos]].
      apply pow_incr. split; [| lra].
      pose (exp_neg_range λ Hλ). pose (probability_range E HE A). clear H. unfold p. nra.
  Qed.

  (** The implausible samples make up one lower tail, so every λ is paid for at once. *)
  Theorem chernoff m C : (1 <= m)%nat ->
    chance (product E m) (fun s => ~ plausible p (hits s / size s) (C / INR m)) <= exp (- C).
  Proof.
    intros Hm. pose proof (product_expectation E m HE) as HP.
    set (bad n := ~ plausible p (n / INR m) (C / INR m)).
    assert (H : forall b, chance (product E m)
      (fun s => exists n, (n < b)%nat /\ hits s = INR n /\ bad (INR n)) <= exp (- C)).
    { induction b as [| b IH];
        [apply (chance_never _ HP); [left; positive | now intros s (? & ? & _)] |].
      destruct (classic (bad (INR b))) as [Hb | Hb].
      - apply (chance_le _ HP _ _ _ (lower_tail m _ C Hm Hb)). intros s (n & ? & -> & _).
        apply le_INR. lia.
      - apply (chance_le _ HP _ _ _ IH). intros s (n & ? & ? & ?). exists n.
        assert (n <> b) by (now intros ->). split; [lia | easy]. }
    eapply Rle_trans; [right | apply (H (S m))]. apply product_length. intros s Hs.
    destruct (hits_nat s) as (n & ? & ->). unfold size. rewrite Hs.
    apply Rle_antisym;
      apply indicator_le; [exists n; split; [lia | easy] | now intros (? & _ & -> & ?)].
  Qed.
End Chernoff.

(** * What plausibility says about p *)

Lemma plausible_kl_bound p q C m λ : plausible p q (C / m) -> 0 < λ -> p <= kl_bound q C m λ.
Proof. intros H Hλ. pose (H λ Hλ). pose (exp_neg_range λ Hλ). apply le_div; lra. Qed.

Lemma plausible_linear_bound p q C m λ :
  plausible p q (C / m) -> 0 < λ -> p <= linear_bound q C m λ.
Proof.
  intros H Hλ. pose (H λ Hλ). pose (exp_neg_range λ Hλ). pose (exp_ineq1_le (- (λ * q + C / m))).
  apply le_div; lra.
Qed.

Lemma plausible_entropy p q c : plausible p q c -> 0 <= q < p -> p <= 1 ->
  p < 1 /\ relative_entropy q p <= c.
Proof.
  intros Hplausible Hq Hp.
  assert (H : forall t, 0 < t < 1 -> exp (q * ln t - c) <= 1 - p * (1 - t)).
  { intros t Ht. pose proof (ln_increasing t 1) as Hln. rewrite ln_1 in Hln.
    specialize (Hplausible (- ln t) ltac:(lra)).
    rewrite Ropp_involutive, exp_ln in Hplausible by lra.
    eapply Rle_trans; [apply -> exp_le | exact Hplausible]. lra. }
  assert (Hp1 : p < 1).
  { destruct Hp as [| ->]; [easy |]. set (λ := (Rabs c + 1) / (1 - q)).
    assert (λ * (1 - q) = Rabs c + 1) by (unfold λ; field; lra).
    pose (Rabs_pos c). pose (Rle_abs c). specialize (Hplausible λ ltac:(unfold λ; positive)).
    assert (- (λ * q + c) <= - λ) by (apply exp_le; lra). lra. }
  clear Hplausible. split; [easy |]. unfold relative_entropy. rewrite (ln_div (1 - q)) by lra.
  destruct Hq as [[Hq | <-] Hqp].
  - set (t := q * (1 - p) / (p * (1 - q))).
    assert (Ht : 0 < t < 1).
    { split; [unfold t; positive |]. apply Rnot_le_lt. intros G%le_div; [lra | positive]. }
    specialize (H t Ht).
    replace (1 - p * (1 - t)) with ((1 - p) / (1 - q)) in H by (unfold t; field; lra).
    apply ln_le in H; [| positive]. unfold t in H.
    rewrite ln_exp, !ln_div, !ln_mult in H by positive. rewrite ln_div by lra. lra.
  - assert (G : exp (- c) <= 1 - p).
    { apply Rnot_lt_le. intros G. set (t := Rmin (1 / 2) (exp (- c) - (1 - p))).
      assert (0 < t < 1 /\ t <= exp (- c) - (1 - p)) as [Ht ?] by (unfold t; split_cases; lra).
      specialize (H t Ht). rewrite Rmult_0_l, Rminus_0_l in H. nra. }
    apply ln_le in G; [| positive]. rewrite ln_exp in G. rewrite Rminus_0_r, ln_1. lra.
Qed.
