(** What the kernel's limits, derivatives and suprema mean, and proofs of their axioms. *)

From Soi Require Export Kernel.
From Coquelicot Require Export Coquelicot.

(** The number that has a property, if just one does. *)
Definition the (P : R -> Prop) : R := real (Lub_Rbar P).

Definition near (a : Rbar) (side : R) (A : R -> Prop) : Prop :=
  match a with
  | Finite c => exists δ, 0 < δ /\ forall x, 0 < Rabs (x - c) < δ -> 0 <= side * (x - c) -> A x
  | p_infty => exists M, forall x, M < x -> A x
  | m_infty => exists M, forall x, x < M -> A x
  end.
Definition is_limit a side (f : R -> R) (y : R) := filterlim f (near a side) (locally y).
Definition has_limit a side f := ex (is_limit a side f).
Definition limit a side f := the (is_limit a side f).

Definition has_derivative c f := ex (derivable_pt_lim f c).
Definition derivative c f := the (derivable_pt_lim f c).

Definition in_range (a b : Rbar) (with_a with_b : Prop) (x : R) :=
  (Rbar_lt a x \/ with_a /\ Rbar_le a x) /\ (Rbar_lt x b \/ with_b /\ Rbar_le x b).
Definition is_supremum a b p q (f : R -> R) :=
  is_lub (fun y => exists x, in_range a b p q x /\ y = f x).
Definition has_supremum a b p q f := ex (is_supremum a b p q f).
Definition supremum a b p q f := the (is_supremum a b p q f).
Definition has_infimum a b p q f := has_supremum a b p q (fun x => - f x).
Definition infimum a b p q f := - supremum a b p q (fun x => - f x).

Notation tends a s f y := (has_limit a s f /\ limit a s f = y).
Notation slope c f y := (has_derivative c f /\ derivative c f = y).
Notation finally := (near p_infty 0).

Lemma the_iff (P : R -> Prop) y : (forall y z, P y -> P z -> y = z) -> ex P /\ the P = y <-> P y.
Proof.
  intros Hone. assert (H : forall z, P z -> the P = z).
  { intros z Hz. unfold the. rewrite (is_lub_Rbar_unique P z); [easy |].
    split; [intros w Hw; right | intros b Hb]; auto. }
  split; [intros [[z Hz] <-]; now rewrite (H z) | eauto].
Qed.

(** * Being near *)

#[export] Instance near_filter a s : ProperFilter (near a s).
Proof.
  destruct a as [c | |];
    [| apply (Rbar_locally_filter p_infty) | apply (Rbar_locally_filter m_infty)].
  split; [| split].
  - intros A (δ & ? & H). destruct (Rle_dec 0 s); [exists (c + δ / 2) | exists (c - δ / 2)];
      apply H; split_cases; nra.
  - exists 1. split; [lra | easy].
  - intros A B (δ & ? & HA) (ε & ? & HB). exists (Rmin δ ε). split; [now apply Rmin_pos |].
    intros x ? ?. pose proof (Rmin_l δ ε). pose proof (Rmin_r δ ε).
    split; [apply HA | apply HB]; lra.
  - intros A B H (δ & ? & HA). exists δ. auto.
Qed.

Lemma near_and {a s} {A B : R -> Prop} : near a s A -> near a s B -> near a s (fun x => A x /\ B x).
Proof. apply filter_and. Qed.

Lemma near_so {a s} {A B : R -> Prop} : near a s A -> (forall x, A x -> B x) -> near a s B.
Proof. intros H G. exact (filter_imp A B G H). Qed.

Lemma near_locally (c s : R) (A : R -> Prop) : locally c A -> near c s A.
Proof. intros [δ H]. exists δ. split; [apply δ |]. intros x Hx _. apply H, Hx. Qed.

Lemma near_infinity s (A : R -> Prop) :
  near p_infty s A <-> ~ (forall y, ~ (forall x, y < x -> A x)).
Proof. split; [intros [M H] G; exact (G M H) | apply not_all_not_ex]. Qed.

Lemma near_minus_infinity s (A : R -> Prop) : near m_infty s A <-> finally (fun x => A (- x)).
Proof.
  split; intros [M H]; exists (- M); intros x Hx; [| rewrite <- (Ropp_involutive x)]; apply H; lra.
Qed.

Lemma small_or_large (A : R -> Prop) :
  (exists δ, 0 < δ /\ forall h, 0 < h < δ -> A h) <-> finally (fun x => A (1 / x)).
Proof.
  split.
  - intros (δ & Hδ & H). exists (/ δ). intros x Hx. assert (0 < / δ) by positive. apply H.
    split; [positive |]. apply Rlt_div_l; [lra |]. assert (δ * / δ = 1) by (field; lra). nra.
  - intros [M H]. assert (0 < Rmax M 1 /\ M <= Rmax M 1) by (split_cases; lra).
    exists (1 / Rmax M 1). split; [positive |]. intros h [? G%Rlt_div_r]; [| lra].
    replace h with (1 / (1 / h)) by (field; lra). apply H, Rlt_div_r; nra.
Qed.

Lemma near_point (c s : R) (A : R -> Prop) : near c s A <->
  (0 <= s -> finally (fun x => A (c + 1 / x))) /\ (s <= 0 -> finally (fun x => A (c - 1 / x))).
Proof.
  rewrite <- (small_or_large (fun h => A (c + h))), <- (small_or_large (fun h => A (c - h))). split.
  - intros (δ & ? & H). split; exists δ; split; auto; intros; apply H; split_cases; nra.
  - assert (Hif : forall (p : Prop) (B :
      R -> Prop), (p -> exists δ, 0 < δ /\ forall h, 0 < h < δ -> B h) ->
      exists δ, 0 < δ /\ forall h, p -> 0 < h < δ -> B h).
    { intros p B H. destruct (classic p) as [(δ & ? & ?)%H |]; [exists δ; auto |].
      exists 1. split; [lra | tauto]. }
    intros [(δ & ? & Hr)%Hif (ε & ? & Hl)%Hif]. exists (Rmin δ ε). split; [now apply Rmin_pos |].
    intros x ? ?. destruct (Rle_dec c x).
    + replace x with (c + (x - c)) by ring. apply Hr; split_cases; nra.
    + replace x with (c - (c - x)) by ring. apply Hl; split_cases; nra.
Qed.

(** * Limits *)

Lemma limit_unique a s f y z : is_limit a s f y -> is_limit a s f z -> y = z.
Proof. apply (filterlim_locally_unique (F := near a s) f). Qed.

Lemma tends_iff a s f y : tends a s f y <-> is_limit a s f y.
Proof. apply the_iff, limit_unique. Qed.

Lemma slope_iff c f y : slope c f y <-> is_derive f c y.
Proof. rewrite is_derive_Reals. apply the_iff, uniqueness_limite. Qed.

Lemma limit_close a s f y :
  is_limit a s f y <-> forall ε, 0 < ε -> near a s (fun x => Rabs (f x - y) < ε).
Proof.
  unfold is_limit. rewrite filterlim_locally.
  split; [intros H ε Hε; apply (H (mkposreal ε Hε)) | intros H ε; apply H, ε].
Qed.

Lemma limit_cauchy a s (f : R -> R) :
  (forall ε, 0 < ε -> exists A, near a s A /\ forall u v, A u -> A v -> Rabs (f v - f u) < ε) ->
  has_limit a s f.
Proof. intros H. apply (filterlim_locally_cauchy (F := near a s) f). intros ε. apply H, ε. Qed.

Lemma limit_same a s f g y : is_limit a s f y -> near a s (fun x => f x = g x) -> is_limit a s g y.
Proof. intros H G. exact (filterlim_ext_loc f g G H). Qed.

Lemma limit_squeezed a s f g y :
  is_limit a s g 0 -> near a s (fun x => Rabs (f x - y) <= g x) -> is_limit a s f y.
Proof.
  rewrite !limit_close. intros H G ε Hε. apply (near_so (near_and (H ε Hε) G)).
  intros x. split_cases; lra.
Qed.

Lemma limit_ordered a s f g y z :
  is_limit a s f y -> is_limit a s g z -> near a s (fun x => f x <= g x) -> y <= z.
Proof. intros Hf Hg H. exact (filterlim_le (F := near a s) f g y z H Hf Hg). Qed.

Lemma limit_definition a s f y :
  tends a s f y <-> forall ε, 0 < ε -> near a s (fun x => Rabs (f x - y) < ε).
Proof. rewrite tends_iff. apply limit_close. Qed.

Lemma limit_constant a s y : tends a s (fun _ => y) y.
Proof. apply tends_iff, filterlim_const. Qed.

Lemma limit_identity (c s : R) : tends c s (fun x => x) c.
Proof. apply tends_iff. intros A. apply near_locally. Qed.

Lemma limit_continuous (h : R -> R) a s f y :
  tends a s f y -> continuous h y -> tends a s (fun x => h (f x)) (h y).
Proof. rewrite !tends_iff. apply filterlim_comp. Qed.

Ltac smooth := intros; apply (ex_derive_continuous (V := R_NormedModule)); auto_derive; auto.
Ltac through h := intros [? ?]; apply (limit_continuous h); [assumption | smooth].

Lemma limit_chain a s f g c :
  tends a s g c /\ has_derivative c f -> tends a s (fun x => f (g x)) (f c).
Proof.
  intros [? [y ?%is_derive_Reals]]. apply limit_continuous; [easy |].
  apply (ex_derive_continuous f). now exists y.
Qed.

Lemma limit_neg a s f y : tends a s f y /\ True -> tends a s (fun x => - f x) (- y).
Proof. through Ropp. Qed.

Lemma limit_exp a s f y : tends a s f y /\ True -> tends a s (fun x => exp (f x)) (exp y).
Proof. through exp. Qed.

Lemma limit_log a s f y : tends a s f y /\ 0 < y -> tends a s (fun x => ln (f x)) (ln y).
Proof. through ln. Qed.

Lemma limit_sin a s f y : tends a s f y /\ True -> tends a s (fun x => sin (f x)) (sin y).
Proof. through sin. Qed.

Lemma limit_cos a s f y : tends a s f y /\ True -> tends a s (fun x => cos (f x)) (cos y).
Proof. through cos. Qed.

Lemma limit_atan a s f y : tends a s f y /\ True -> tends a s (fun x => atan (f x)) (atan y).
Proof. through atan. Qed.

Lemma limit_tan a s f y : tends a s f y /\ cos y <> 0 -> tends a s (fun x => tan (f x)) (tan y).
Proof. unfold tan. through (fun x => sin x / cos x). Qed.

Lemma limit_sqrt a s f y : tends a s f y -> tends a s (fun x => sqrt (f x)) (sqrt y).
Proof. auto using limit_continuous, continuous_sqrt. Qed.

Lemma limit_abs a s f y : tends a s f y -> tends a s (fun x => Rabs (f x)) (Rabs y).
Proof. auto using limit_continuous, continuous_Rabs. Qed.

(** An operation that moves no more than its two arguments do together. *)
Lemma limit_steady (h : R -> R -> R) a s f g y z :
  (forall u v, Rabs (h u v - h y z) <= Rabs (u - y) + Rabs (v - z)) ->
  tends a s f y -> tends a s g z -> tends a s (fun x => h (f x) (g x)) (h y z).
Proof.
  rewrite !limit_definition. intros H Hf Hg ε ?. assert (Hε : 0 < ε / 2) by lra.
  apply (near_so (near_and (Hf _ Hε) (Hg _ Hε))). intros x. specialize (H (f x) (g x)). lra.
Qed.

Section Pairs.
  Variables (a : Rbar) (s : R) (f g : R -> R) (y z : R).
  Hypotheses (Hf : tends a s f y) (Hg : tends a s g z).
  Ltac steady h := apply (limit_steady h); auto; intros; split_cases; lra.

  Lemma limit_add : tends a s (fun x => f x + g x) (y + z).
  Proof. steady Rplus. Qed.

  Lemma limit_sub : tends a s (fun x => f x - g x) (y - z).
  Proof. steady Rminus. Qed.

  Lemma limit_min : tends a s (fun x => Rmin (f x) (g x)) (Rmin y z).
  Proof.
    apply (limit_steady Rmin); auto. intros. unfold Rmin. do 2 destruct Rle_dec; split_cases; lra.
  Qed.

  Lemma limit_max : tends a s (fun x => Rmax (f x) (g x)) (Rmax y z).
  Proof.
    apply (limit_steady Rmax); auto. intros. unfold Rmax. do 2 destruct Rle_dec; split_cases; lra.
  Qed.

  Lemma limit_mul : tends a s (fun x => f x * g x) (y * z).
  Proof.
    rewrite tends_iff in *. exact (filterlim_comp_2 f g Rmult Hf Hg (filterlim_mult y z)).
  Qed.
End Pairs.

Lemma limit_div a s f g y z :
  tends a s f y -> tends a s g z -> z <> 0 -> tends a s (fun x => f x / g x) (y / z).
Proof. intros. apply limit_mul, (limit_continuous Rinv); auto. smooth. Qed.

Lemma limit_pow a s f g y z : tends a s f y -> tends a s g z -> 0 < y ->
  tends a s (fun x => power (f x) (g x)) (power y z).
Proof.
  intros Hf Hg Hy. rewrite power_positive by easy.
  apply tends_iff, limit_same with (fun x => exp (g x * ln (f x))).
  - apply tends_iff. auto 6 using limit_exp, limit_mul, limit_log.
  - rewrite limit_definition in Hf. apply (near_so (Hf y Hy)). intros x ?.
    rewrite power_positive; split_cases; lra.
Qed.

(** * Derivatives *)

Ltac real_equation := lazymatch goal with |- ?a = ?b => change (@eq R a b) end.

Lemma derive_as (f : R -> R) (c y z : R) : is_derive f c y -> y = z -> is_derive f c z.
Proof. now intros ? <-. Qed.

Lemma derivative_definition (c : R) f y :
  slope c f y <-> tends c 0 (fun x => (f x - f c) / (x - c)) y.
Proof.
  rewrite slope_iff, is_derive_Reals, limit_definition. split; intros H ε Hε.
  - destruct (H ε Hε) as [δ G]. exists δ. split; [apply δ |]. intros x ? _.
    replace x with (c + (x - c)) at 1 by ring. apply G; split_cases; lra.
  - destruct (H ε Hε) as (δ & Hδ & G). exists (mkposreal δ Hδ). simpl. intros h ? ?.
    replace h with (c + h - c) at 2 by ring. apply G; split_cases; lra.
Qed.

Lemma derivative_constant c y : slope c (fun _ => y) 0.
Proof. apply slope_iff. now auto_derive. Qed.

Lemma derivative_identity c : slope c (fun x => x) 1.
Proof. apply slope_iff. now auto_derive. Qed.

Lemma derivative_chain c f g y z :
  slope c g z -> slope (g c) f y -> slope c (fun x => f (g x)) (y * z).
Proof. rewrite !slope_iff, Rmult_comm. intros. now apply (is_derive_comp f g). Qed.

Lemma derivative_local (c : R) f g y :
  slope c f y /\ f c = g c /\ near c 0 (fun x => f x = g x) -> slope c g y.
Proof.
  rewrite !derivative_definition, !tends_iff. intros (H & <- & G).
  apply (limit_same _ _ _ _ _ H), (near_so G). now intros x ->.
Qed.

(** Differentiates, with what the hypotheses say of unknown functions. *)
Ltac differentiate :=
  auto_derive;
  [ repeat split; auto; eexists; eassumption
  | repeat match goal with H : is_derive ?f ?c ?y |- _ =>
      try replace (Derive (fun x => f x) c) with y by (symmetry; now apply is_derive_unique);
      clear H end;
    real_equation ].

Section Rules.
  Variables (c : R) (f g : R -> R) (y z : R).
  Ltac rule := rewrite !slope_iff; intros; differentiate; try (field; auto).

  Lemma derivative_neg : slope c f y -> slope c (fun x => - f x) (- y).
  Proof. rule. Qed.

  Lemma derivative_add : slope c f y -> slope c g z -> slope c (fun x => f x + g x) (y + z).
  Proof. rule. Qed.

  Lemma derivative_sub : slope c f y -> slope c g z -> slope c (fun x => f x - g x) (y - z).
  Proof. rule. Qed.

  Lemma derivative_mul :
    slope c f y -> slope c g z -> slope c (fun x => f x * g x) (y * g c + f c * z).
  Proof. rule. Qed.

  Lemma derivative_div : slope c f y -> slope c g z -> g c <> 0 ->
    slope c (fun x => f x / g x) ((y - f c / g c * z) / g c).
  Proof. rule. Qed.

  Lemma derivative_sqrt :
    slope c f y -> 0 < f c -> slope c (fun x => sqrt (f x)) (y / (2 * sqrt (f c))).
  Proof. rule. now apply Rgt_not_eq, sqrt_lt_R0. Qed.

  Lemma derivative_exp : slope c f y -> slope c (fun x => exp (f x)) (y * exp (f c)).
  Proof. rule. Qed.

  Lemma derivative_log : slope c f y -> 0 < f c -> slope c (fun x => ln (f x)) (y / f c).
  Proof. rule. lra. Qed.

  Lemma derivative_sin : slope c f y -> slope c (fun x => sin (f x)) (y * cos (f c)).
  Proof. rule. Qed.

  Lemma derivative_cos : slope c f y -> slope c (fun x => cos (f x)) (- y * sin (f c)).
  Proof. rule. Qed.

  Lemma derivative_tan :
    slope c f y -> cos (f c) <> 0 -> slope c (fun x => tan (f x)) (y * (1 + tan (f c) ^ 2)).
  Proof. unfold tan. rule. Qed.

  Lemma derivative_atan : slope c f y -> slope c (fun x => atan (f x)) (y / (1 + f c ^ 2)).
  Proof. rule. nra. Qed.

  Lemma derivative_pow : slope c f y -> slope c g z -> 0 < f c ->
    slope c (fun x => power (f x) (g x)) (power (f c) (g c) * (z * ln (f c) + g c * y / f c)).
  Proof.
    intros Hf Hg H. apply derivative_local with (fun x => exp (g x * ln (f x))). split; [| split].
    - rewrite power_positive by easy. revert Hf Hg. rule. lra.
    - now rewrite power_positive.
    - assert (G : tends c 0 f (f c)) by (apply limit_chain; split; [apply limit_identity | easy]).
      rewrite limit_definition in G. apply (near_so (G _ H)). intros x ?.
      rewrite power_positive; split_cases; lra.
  Qed.
End Rules.

Lemma whole_natural n : whole n -> 0 <= n -> exists k, n = INR k.
Proof.
  intros. destruct (whole_above 0 n) as [k ?]; auto; [now exists 0%Z | exists k; lra].
Qed.

Lemma power_negative x k : x <> 0 -> power x (- INR k) = / x ^ k.
Proof.
  intros H. induction k as [| k IH]; [simpl; rewrite Ropp_0, Rinv_1; apply (power_INR x 0) |].
  apply Rmult_eq_reg_r with x; [| easy]. rewrite <- power_step; auto.
  - replace (- INR (S k) + 1) with (- INR k) by (rewrite S_INR; ring). rewrite IH. simpl. field.
    auto using pow_nonzero.
  - exists (- Z.of_nat (S k))%Z. now rewrite opp_IZR, INR_IZR_INZ.
Qed.

Lemma derive_pow k (x : R) : is_derive (fun x => x ^ S k) x (INR (S k) * x ^ k).
Proof. apply is_derive_Reals, (derivable_pt_lim_pow x (S k)). Qed.

Lemma whole_power_slope n (c : R) : whole n -> 0 <= n \/ c <> 0 ->
  slope c (fun x => power x n) (n * power c (n - 1)).
Proof.
  intros Hn H. destruct (Rle_dec 0 n) as [G | G].
  - destruct (whole_natural n Hn G) as [k ->]. apply slope_iff.
    apply (is_derive_ext (fun x => x ^ k)); [intros; now rewrite power_INR |]. destruct k.
    + auto_derive; [easy | simpl; ring].
    + replace (INR (S k) - 1) with (INR k) by (rewrite S_INR; ring). rewrite power_INR.
      apply derive_pow.
  - assert (Hc : c <> 0) by tauto. destruct (whole_natural (- n - 1)) as [k Hk].
    1, 2: destruct Hn as [z ->].
    + exists (- z - 1)%Z. now rewrite minus_IZR, opp_IZR.
    + assert (z < 0)%Z by (apply lt_IZR; lra). assert (IZR z <= -1) by (apply IZR_le; lia). lra.
    + replace (n - 1) with (- INR (S (S k))) by (rewrite !S_INR; lra).
      replace n with (- INR (S k)) by (rewrite S_INR; lra).
      apply derivative_local with (fun x => / x ^ S k).
      split; [| split]; rewrite ?power_negative; auto.
      * apply slope_iff. eapply derive_as.
        -- apply (is_derive_inv (fun x => x ^ S k)); [apply derive_pow | now apply pow_nonzero].
        -- generalize (INR (S k)). intros. simpl. field. auto using pow_nonzero.
      * exists (Rabs c). split; [now apply Rabs_pos_lt |]. intros x ? _.
        rewrite power_negative; split_cases; lra.
Qed.

Lemma derivative_whole_power c f y n : whole n -> slope c f y -> 0 <= n \/ f c <> 0 ->
  slope c (fun x => power (f x) n) (n * power (f c) (n - 1) * y).
Proof. intros. now apply (derivative_chain c (fun x => power x n)), whole_power_slope. Qed.

Lemma limit_whole_power a s f y n : whole n -> tends a s f y -> 0 <= n \/ y <> 0 ->
  tends a s (fun x => power (f x) n) (power y n).
Proof.
  intros. apply (limit_chain a s (fun x => power x n)). now split; [| apply whole_power_slope].
Qed.

(** * The mean value theorem, and two tests for limits *)

Lemma rises (F f : R -> R) u v :
  u <= v -> (forall x, u <= x <= v -> is_derive F x (f x) /\ 0 <= f x) -> F u <= F v.
Proof.
  intros [Huv | ->] H; [| lra]. destruct (MVT_cor2 F f u v Huv) as (x & ? & ?).
  - intros. now apply is_derive_Reals, H.
  - destruct (H x); nra.
Qed.

Lemma moves_less (F f G g : R -> R) u v : u <= v ->
  (forall x, u <= x <= v -> is_derive F x (f x) /\ is_derive G x (g x) /\ Rabs (f x) <= g x) ->
  Rabs (F v - F u) <= G v - G u.
Proof.
  intros Huv H. assert (Hk : forall k, k = 1 \/ k = -1 -> G u + k * F u <= G v + k * F v).
  { intros k Hk. apply (rises (fun x => G x + k * F x) (fun x => g x + k * f x)); [easy |].
    intros x (? & ? & ?)%H. split; [differentiate; ring | split_cases; nra]. }
  generalize (Hk 1), (Hk (-1)). split_cases; lra.
Qed.

Lemma limit_dominated F f G g :
  finally (fun x => slope x F (f x) /\ slope x G (g x) /\ Rabs (f x) <= g x) /\
  has_limit p_infty 0 G -> has_limit p_infty 0 F.
Proof.
  intros [[M H] [y Hy]]. rewrite limit_close in Hy. apply limit_cauchy. intros ε Hε.
  assert (Hm : forall u v, M < u <= v -> Rabs (F v - F u) <= G v - G u).
  { intros. apply (moves_less F f G g); [lra |]. intros. rewrite <- !slope_iff. apply H. lra. }
  exists (fun x => M < x /\ Rabs (G x - y) < ε / 2). split.
  - apply near_and; [now exists M | apply Hy; lra].
  - intros u v. destruct (Rle_dec u v); [generalize (Hm u v) | generalize (Hm v u)]; split_cases;
      lra.
Qed.

Lemma limit_hospital F f G g y :
  finally (fun x => slope x F (f x) /\ slope x G (g x) /\ g x < 0) /\
  tends p_infty 0 F 0 /\ tends p_infty 0 G 0 /\ tends p_infty 0 (fun x => f x / g x) y ->
  tends p_infty 0 (fun x => F x / G x) y.
Proof.
  intros (H & HF & HG & Hy). rewrite limit_definition in Hy |- *. intros ε Hε.
  destruct (near_and H (Hy (ε / 2) ltac:(lra))) as [M HM]. exists M. intros u Hu.
  assert (Hbound : forall u, M < u ->
    Rabs (0 - y * 0 - (F u - y * G u)) <= - ε / 2 * 0 - - ε / 2 * G u).
  { clear u Hu. intros u Hu.
    apply (limit_ordered p_infty 0 (fun v => Rabs (F v - y * G v - (F u - y * G u)))
                                   (fun v => - ε / 2 * G v - - ε / 2 * G u)).
    1, 2: apply tends_iff; auto 7 using limit_abs, limit_sub, limit_mul, limit_constant.
    exists u. intros v Hv.
    apply (moves_less (fun x => F x - y * G x) (fun x => f x - y * g x)
                      (fun x => - ε / 2 * G x) (fun x => - ε / 2 * g x)); [lra |].
    intros x Hx. destruct (HM x) as [(?%slope_iff & ?%slope_iff & ?) Hq]; [lra |].
    split; [| split]; [differentiate; ring .. |].
    replace (f x) with (f x / g x * g x) by (field; lra). split_cases; nra. }
  assert (0 < G u).
  { destruct (MVT_cor2 G g u (u + 1)) as (x & ? & ?); [lra | |].
    - intros. apply is_derive_Reals, slope_iff, HM. lra.
    - assert (g x < 0) by (apply HM; lra). generalize (Hbound (u + 1)). split_cases; nra. }
  generalize (Hbound u Hu). replace (F u) with (F u / G u * G u) at 1 by (field; lra).
  generalize (F u / G u). intros q Hq%abs_le. apply Rabs_def1; nra.
Qed.

(** * Suprema and infima *)

Lemma supremum_iff a b p q f y :
  has_supremum a b p q f /\ supremum a b p q f = y <-> is_supremum a b p q f y.
Proof. apply the_iff, is_lub_u. Qed.

Lemma supremum_bounds a b p q f (c : R) :
  has_supremum a b p q f /\ in_range a b p q c -> f c <= supremum a b p q f.
Proof. intros [H ?]. apply (proj1 (supremum_iff a b p q f _) (conj H eq_refl)). eauto. Qed.

Lemma supremum_best a b p q f (c y : R) :
  in_range a b p q c /\ (forall x : R, in_range a b p q x -> f x <= y) ->
  has_supremum a b p q f /\ supremum a b p q f <= y.
Proof.
  intros [Hc H]. set (values := fun y => exists x, in_range a b p q x /\ y = f x).
  assert (Hy : is_upper_bound values y) by (intros ? (x & ? & ->); auto).
  destruct (completeness values) as [z Hz]; [now exists y | now exists (f c), c |].
  destruct (proj2 (supremum_iff a b p q f z) Hz) as [? ->]. now split; [| apply Hz].
Qed.

Lemma infimum_bounds a b p q f (c : R) :
  has_infimum a b p q f /\ in_range a b p q c -> infimum a b p q f <= f c.
Proof. intros ?%supremum_bounds. unfold infimum. lra. Qed.

Lemma infimum_best a b p q f (c y : R) :
  in_range a b p q c /\ (forall x : R, in_range a b p q x -> y <= f x) ->
  has_infimum a b p q f /\ y <= infimum a b p q f.
Proof.
  intros [Hc H]. destruct (supremum_best a b p q (fun x => - f x) c (- y)).
  - split; [easy | intros x ?%H; lra].
  - unfold infimum. split; [easy | lra].
Qed.
