(** What the kernel's integrals mean, and proofs of their axioms. *)

From Soi Require Export Limits.
From Coquelicot Require Export Coquelicot.

(** Riemann's integral from u to v tends to y, as u falls to a and v rises to b. *)
Definition is_improper a b (f : R -> R) y := forall ε, 0 < ε ->
  exists U V, near a 1 U /\ near b (-1) V /\
    forall u v, U u -> V v -> ex_RInt f u v /\ Rabs (RInt f u v - y) < ε.
Definition is_integral a b f y :=
  Rbar_lt a b /\ is_improper a b f y \/ a = b /\ y = 0 \/ Rbar_lt b a /\ is_improper b a f (- y).
Definition has_integral a b f := ex (is_integral a b f).
Definition integral a b f := the (is_integral a b f).

Notation area a b f y := (has_integral a b f /\ integral a b f = y).
Notation inside a b x := (Rbar_lt a (Finite x) /\ Rbar_lt (Finite x) b).
Definition primitive a b (f P : R -> R) :=
  forall u v, inside a b u -> inside a b v -> is_RInt f u v (P v - P u).

Ltac order :=
  repeat match goal with a : Rbar |- _ => destruct a end; simpl in *; try tauto; split_cases; lra.

Lemma near_first a b : Rbar_lt a b -> near a 1 (fun x => inside a b x).
Proof.
  destruct a as [a | |], b as [b | |]; simpl; try easy; intros;
    [exists (b - a) | exists 1 | exists b | exists 0]; repeat split; split_cases; lra.
Qed.

Lemma near_last a b : Rbar_lt a b -> near b (-1) (fun x => inside a b x).
Proof.
  destruct a as [a | |], b as [b | |]; simpl; try easy; intros;
    [exists (b - a) | exists a | exists 1 | exists 0]; repeat split; split_cases; lra.
Qed.

Lemma locally_inside a b (c : R) : inside a b c -> locally c (fun x => inside a b x).
Proof. intros [? ?]. now apply (locally_interval _ c a b). Qed.

Lemma improper_unique a b f y z : is_improper a b f y -> is_improper a b f z -> y = z.
Proof.
  intros Hy Hz. apply NNPP. intros ?. assert (Hε : 0 < Rabs (y - z) / 2) by (split_cases; lra).
  destruct (Hy _ Hε) as (U & V & HU & HV & Gy), (Hz _ Hε) as (U' & V' & HU' & HV' & Gz).
  destruct (filter_ex _ (near_and HU HU')) as (u & ? & ?).
  destruct (filter_ex _ (near_and HV HV')) as (v & ? & ?).
  destruct (Gy u v), (Gz u v); auto. split_cases; lra.
Qed.

Lemma integral_ordered a b f y : Rbar_lt a b -> is_integral a b f y <-> is_improper a b f y.
Proof. intros H. split; [intros [| [[-> _] | [? _]]]; [easy | exfalso; order ..] | now left]. Qed.

Lemma integral_flipped a b f y : is_integral b a f y -> is_integral a b f (- y).
Proof.
  unfold is_integral. rewrite Ropp_involutive. intros [| [[-> ->] |]]; auto using Ropp_0.
Qed.

Lemma area_iff a b f y : area a b f y <-> is_integral a b f y.
Proof.
  apply the_iff. clear. intros y z Hy Hz. destruct (Rbar_total_order a b) as [[H | ->] | H].
  - rewrite integral_ordered in Hy, Hz by easy. eauto using improper_unique.
  - destruct Hy as [[] | [[] | []]], Hz as [[] | [[] | []]]; order.
  - apply integral_flipped, integral_ordered in Hy, Hz; auto.
    pose proof (improper_unique _ _ _ _ _ Hy Hz). lra.
Qed.

Lemma integral_empty (y z : R) f : y = z -> area y z f 0.
Proof. intros ->. apply area_iff. right. now left. Qed.

Lemma integral_reversed a b f : has_integral b a f -> area a b f (- integral b a f).
Proof. intros. now apply area_iff, integral_flipped, area_iff. Qed.

(** * An integral is what a primitive gains from end to end *)

Lemma RInt_gain (f : R -> R) c u v :
  ex_RInt f c u -> ex_RInt f u v -> is_RInt f u v (RInt f c v - RInt f c u).
Proof.
  intros Hu H. rewrite <- (RInt_Chasles f c u v Hu H). change plus with Rplus.
  assert (E : forall p q, p + q - p = q) by (intros; ring). rewrite E. exact (RInt_correct f u v H).
Qed.

Lemma primitive_of_RInt a b (f : R -> R) c : inside a b c ->
  (forall u v, inside a b u -> inside a b v -> ex_RInt f u v) -> primitive a b f (RInt f c).
Proof. intros Hc H u v Hu Hv. apply RInt_gain; auto. Qed.

Lemma area_by_primitive a b f P p q : Rbar_lt a b ->
  primitive a b f P -> tends a 1 P p -> tends b (-1) P q -> area a b f (q - p).
Proof.
  rewrite !limit_definition. intros Hab H Hp Hq. apply area_iff, integral_ordered; [easy |].
  intros ε ?. assert (Hε : 0 < ε / 2) by lra. do 2 eexists.
  split; [exact (near_and (near_first a b Hab) (Hp _ Hε)) |].
  split; [exact (near_and (near_last a b Hab) (Hq _ Hε)) |].
  intros u v [Hu ?] [Hv ?]. specialize (H u v Hu Hv). split; [eexists; eassumption |].
  rewrite (is_RInt_unique _ _ _ _ H). split_cases; lra.
Qed.

Lemma primitive_converges a b f P : Rbar_lt a b -> has_integral a b f -> primitive a b f P ->
  exists p q, tends a 1 P p /\ tends b (-1) P q /\ integral a b f = q - p.
Proof.
  intros Hab [y Hy%integral_ordered] H; [| easy].
  assert (G : forall ε, 0 < ε -> exists U V, near a 1 U /\ near b (-1) V /\
    forall u v, U u -> V v -> Rabs (P v - P u - y) < ε / 2).
  { intros ε ?. destruct (Hy (ε / 2)) as (U & V & HU & HV & G); [lra |]. do 2 eexists.
    split; [exact (near_and (near_first a b Hab) HU) |].
    split; [exact (near_and (near_last a b Hab) HV) |].
    intros u v [Hu ?] [Hv ?]. rewrite <- (is_RInt_unique _ _ _ _ (H u v Hu Hv)). now apply G. }
  destruct (limit_cauchy a 1 P) as [p Hp%tends_iff], (limit_cauchy b (-1) P) as [q Hq%tends_iff].
  all: try (intros ε (U & V & HU & HV & Hε)%G;
            destruct (filter_ex _ HU) as [u Hu], (filter_ex _ HV) as [v Hv]).
  all: try solve [exists U; split; [easy |]; intros w w' Hw Hw';
                  generalize (Hε w v Hw Hv), (Hε w' v Hw' Hv); split_cases; lra].
  all: try solve [exists V; split; [easy |]; intros w w' Hw Hw';
                  generalize (Hε u w Hu Hw), (Hε u w' Hu Hw'); split_cases; lra].
  exists p, q. repeat (split; [easy |]). now apply (area_by_primitive a b f P).
Qed.

Lemma has_primitive a b f : Rbar_lt a b -> has_integral a b f ->
  exists P p q, primitive a b f P /\ tends a 1 P p /\ tends b (-1) P q /\ integral a b f = q - p.
Proof.
  intros Hab H. destruct (filter_ex _ (near_first a b Hab)) as [c Hc].
  assert (HP : primitive a b f (RInt f c)).
  { apply primitive_of_RInt; [easy |]. intros u v Hu Hv.
    destruct H as [y Hy%integral_ordered]; [| easy].
    destruct (Hy 1 Rlt_0_1) as (U & V & HU & HV & G).
    destruct (filter_ex _ (near_and HU (near_and (near_first a u (proj1 Hu))
      (near_first a v (proj1 Hv))))) as (u' & ? & [_ ?] & [_ ?]).
    destruct (filter_ex _ (near_and HV (near_and (near_last u b (proj2 Hu))
      (near_last v b (proj2 Hv))))) as (v' & ? & [? _] & [? _]).
    apply ex_RInt_Chasles with u'; [apply ex_RInt_swap |];
      apply (ex_RInt_Chasles_1 f _ _ v'); solve [simpl in *; lra | now apply G]. }
  destruct (primitive_converges a b f _ Hab H HP) as (p & q & ?). now exists (RInt f c), p, q.
Qed.

Lemma primitive_continuous a b f P (c : R) s :
  primitive a b f P -> inside a b c -> tends c s P (P c).
Proof.
  intros H Hc. apply (limit_continuous P c s (fun x => x)); [apply limit_identity |].
  apply (continuous_ext (fun x => plus (P x - P c) (P c))); [intros; real_equation; unfold plus;
    simpl; ring |].
  apply (continuous_plus (fun x => P x - P c)); [| apply continuous_const].
  apply (continuous_RInt_1 f c). generalize (locally_inside a b c Hc). apply filter_imp. auto.
Qed.

Lemma area_inside a b f P (u v : R) :
  primitive a b f P -> inside a b u -> inside a b v -> area u v f (P v - P u).
Proof.
  intros H. assert (G : forall u v, inside a b u -> inside a b v -> u < v ->
    area u v f (P v - P u)).
  { clear u v. intros u v ? ? ?. apply area_by_primitive with P; eauto using primitive_continuous.
    intros ? ? ? ?. apply H; clear H; order. }
  intros Hu Hv. destruct (Rtotal_order u v) as [| [-> |]]; [auto | |].
  - rewrite Rminus_eq_0. now apply integral_empty.
  - rewrite <- Ropp_minus_distr. apply area_iff, integral_flipped, area_iff. auto.
Qed.

Lemma continuous_at f (x : R) : tends x 0 f (f x) -> continuous f x.
Proof.
  rewrite limit_definition. intros H. apply filterlim_locally. intros ε.
  destruct (H ε (cond_pos ε)) as (δ & Hδ & G). exists (mkposreal δ Hδ). intros t Ht.
  destruct (Req_dec t x) as [-> |]; [apply ball_center |].
  apply G; [split; [split_cases; lra | exact Ht] | lra].
Qed.

Lemma integral_primitive a b (c : R) f : Rbar_lt a c /\ Rbar_lt c b /\
  (forall x : R, inside a b x -> tends x 0 f (f x)) ->
  forall x : R, inside a b x -> slope x (fun t => integral c t f) (f x).
Proof.
  intros (? & ? & H) x Hx. assert (HP : primitive a b f (RInt f c)).
  { apply primitive_of_RInt; [easy |]. intros. apply (ex_RInt_continuous f). intros.
    apply continuous_at, H. clear H. order. }
  apply slope_iff, (is_derive_RInt f _ c); [| auto using continuous_at].
  generalize (locally_inside a b x Hx). apply filter_imp. intros t Ht.
  destruct (area_inside a b f _ c t HP) as [_ ->]; auto.
Qed.

Lemma integral_fundamental a b f F : Rbar_lt a b ->
  (forall x : R, inside a b x -> tends x 0 f (f x) /\ slope x F (f x)) ->
  (has_integral a b f <-> has_limit a 1 F /\ has_limit b (-1) F) /\
  (has_integral a b f -> integral a b f = limit b (-1) F - limit a 1 F).
Proof.
  intros Hab H. assert (HP : primitive a b f F).
  { intros u v ? ?. apply (is_RInt_derive F f); intros;
      [apply slope_iff | apply continuous_at]; apply H; clear H; order. }
  split; [split |].
  - intros G. now destruct (primitive_converges a b f F) as (p & q & ? & ? & _).
  - intros []. now eapply (area_by_primitive a b f F).
  - intros G. now destruct (primitive_converges a b f F) as (p & q & [_ ->] & [_ ->] & ?).
Qed.

Lemma integral_split a b (c : R) f : Rbar_lt a c -> Rbar_lt c b -> has_integral a b f ->
  has_integral a c f /\ has_integral c b f /\ integral a b f = integral a c f + integral c b f.
Proof.
  intros Ha Hb H. destruct (has_primitive a b f) as (P & p & q & HP & Hp & Hq & ->);
    [order | easy |].
  destruct (area_by_primitive a c f P p (P c)) as [? ->]; eauto using primitive_continuous.
  { intros ? ? ? ?. apply HP; clear HP Hp Hq H; order. }
  destruct (area_by_primitive c b f P (P c) q) as [? ->]; eauto using primitive_continuous.
  { intros ? ? ? ?. apply HP; clear HP Hp Hq H; order. }
  repeat split; auto; ring.
Qed.

Lemma linear_ordered a b f g y : Rbar_lt a b -> has_integral a b f -> has_integral a b g ->
  area a b (fun x => y * f x + g x) (y * integral a b f + integral a b g).
Proof.
  intros Hab (P & p & q & HP & ? & ? & ->)%has_primitive (Q & p' & q' & HQ & ? & ? &
    ->)%has_primitive;
    auto.
  replace (_ + _) with ((y * q + q') - (y * p + p')) by ring.
  apply area_by_primitive with (fun x => y * P x + Q x);
    auto using limit_add, limit_mul, limit_constant.
  intros u v ? ?. replace (_ - _) with (y * (P v - P u) + (Q v - Q u)) by ring.
  apply (is_RInt_plus (fun x => y * f x) g); [apply (is_RInt_scal f) |]; auto.
Qed.

Lemma area_point a f : area a a f 0.
Proof. apply area_iff. right. now left. Qed.

Lemma integral_linear a b f g y : has_integral a b f -> has_integral a b g ->
  area a b (fun x => y * f x + g x) (y * integral a b f + integral a b g).
Proof.
  intros Hf Hg. destruct (Rbar_total_order a b) as [[H | ->] | H]; [now apply linear_ordered | |].
  - rewrite !(proj2 (area_point b _)). split; [apply area_point | ring].
  - destruct (integral_reversed b a f Hf) as [Hf' Ef], (integral_reversed b a g Hg) as [Hg' Eg].
    destruct (linear_ordered b a f g y H Hf' Hg') as [[? ->]%integral_reversed ->].
    split; [easy | rewrite Ef, Eg; ring].
Qed.

Lemma integral_monotone a b f g : Rbar_le a b -> has_integral a b f -> has_integral a b g ->
  (forall x : R, inside a b x -> f x <= g x) -> integral a b f <= integral a b g.
Proof.
  intros [Hab | ->]%Rbar_le_lt_or_eq_dec Hf Hg H; [| rewrite !(proj2 (area_point b _)); lra].
  destruct (linear_ordered a b f g (-1) Hab Hf Hg) as [(P & p & q & HP & Hp & Hq & ?)%has_primitive
    ?];
    [| easy].
  destruct (filter_ex _ (near_first a b Hab)) as [c Hc].
  assert (G : forall u v, inside a b u -> inside a b v -> u < v -> P u <= P v).
  { intros u v Hu Hv ?. apply Rminus_le_0.
    refine (is_RInt_ge_0 _ u v _ _ (HP u v Hu Hv) _); [lra |].
    intros x ?. enough (f x <= g x) by lra. apply H. clear - Hu Hv H3. order. }
  enough (p <= P c <= q) by lra. rewrite tends_iff in Hp, Hq. split.
  - apply (limit_ordered _ _ _ _ _ _ Hp (filterlim_const _)).
    apply (near_so (near_and (near_first a b Hab) (near_first a c (proj1 Hc)))).
    intros x (? & _ & ?). now apply G.
  - apply (limit_ordered _ _ _ _ _ _ (filterlim_const _) Hq).
    apply (near_so (near_and (near_last a b Hab) (near_last c b (proj2 Hc)))).
    intros x (? & ? & _). now apply G.
Qed.
