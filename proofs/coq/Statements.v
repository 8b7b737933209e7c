(** What Coq checks, to be held against Anthony and Ratsaby, "Classification based on prototypes
    with spheres of influence", and Nock and Sebban, "An improved bound on the finite-sample risk
    of the nearest neighbor rule". This file has every definition and statement, and no proof.
    [L] is the first paper's R, since [R] names the real numbers. *)

From Coq Require Export Reals List.
From Coq Require Import ClassicalDedekindReals.
Export ListNotations.
Open Scope R_scope.

Definition sum {A} (f : A -> R) (l : list A) : R := fold_right (fun a s => f a + s) 0 l.
Definition size {A} (l : list A) : R := INR (length l).
Definition indicator (A : Prop) : R := if sig_not_dec A then 1 else 0.

(** * The classifier (§2 and §4.1) *)

Record space := {
  point :> Type;
  d : point -> point -> R;
  d_zero : forall x y, d x y = 0 <-> x = y;
  d_symmetric : forall x y, d x y = d y x;
  d_triangle : forall x y z, d x z <= d x y + d y z;
  d_diameter : forall x y, d x y <= 1 }.
Arguments d {_}.

(** Π⁺ and Π⁻. A point may be listed twice under one label, so sets are a special case. *)
Record prototypes (X : space) := {
  positives : list X;
  negatives : list X;
  both_labels : positives <> [] /\ negatives <> [];
  disjoint : forall p, In p positives -> ~ In p negatives }.
Arguments positives {_}.
Arguments negatives {_}.

Definition count {X} (Π : prototypes X) : nat := length (positives Π) + length (negatives Π).

(** The least distance to an opposite prototype. No distance exceeds the starting value, 1. *)
Definition radius {X : space} (opposite : list X) (p : X) : R :=
  fold_right (fun q r => Rmin (d p q) r) 1 opposite.

Definition influence (distance r : R) : R := Rmax (1 - distance / r) 0.

(** f_Π, eq. (1). *)
Definition discriminant {X} (Π : prototypes X) (x : X) : R :=
  sum (fun p => influence (d x p) (radius (negatives Π) p)) (positives Π)
  - sum (fun p => influence (d x p) (radius (positives Π) p)) (negatives Π).

(** R(Π). *)
Definition lipschitz_bound {X} (Π : prototypes X) : R :=
  sum (fun p => 1 / radius (negatives Π) p) (positives Π)
  + sum (fun p => 1 / radius (positives Π) p) (negatives Π).

(** * Covers (§3.2 and §4.2) *)

(** N(X, ρ, d) ≤ n. *)
Definition has_net (X : space) (ρ n : R) : Prop :=
  exists net : list X, size net <= n /\ forall x, exists c, In c net /\ d x c <= ρ.

(** The class F^k_R. *)
Definition class (X : space) (k : nat) (L : R) (f : X -> R) : Prop :=
  exists Π, count Π = k /\ lipschitz_bound Π <= L /\ f = discriminant Π.

(** G covers F to within a in the sup-norm, and so on every sample. *)
Definition covers {X} (G : list (X -> R)) (F : (X -> R) -> Prop) (a : R) : Prop :=
  forall f, F f -> exists g, In g G /\ forall x, Rabs (f x - g x) <= a.

Definition has_cover {X} (F : (X -> R) -> Prop) (a n : R) : Prop :=
  exists G, size G <= n /\ covers G F a.

(** In every formula, [N] maps a scale ρ to N(X, ρ, d), or to any number above that. *)
Definition net_scale (L γ : R) := γ / (4 * (L + 1)).
Definition snap_scale (L a : R) := a / (3 * L).
Definition cover_size (k L γ : R) (N : R -> R) :=
  Rpower (11 * k * (L + 1) / γ) (N (net_scale L γ)).
Definition proper_cover_size (k L γ : R) (N : R -> R) :=
  Rpower (19 * k * (L + 1) / γ) (N (net_scale L (γ / 2))).
Definition log_parametric_cover_size (k L a : R) (N : R -> R) :=
  ln (k - 1) + k * ln (N (snap_scale L a)).

(** spheres.cover: Thm 4.2, where the cover may lie outside the class. *)
Definition theorem_4_2 := forall X k L γ N,
  0 < L -> 0 < γ <= INR k -> has_net X (net_scale L γ) (N (net_scale L γ)) ->
  has_cover (class X k L) (γ / 4) (cover_size (INR k) L γ N).

(** beyond.cover-proper: every part F of the class has a cover that is a subset of F. The paper's
    class, in which no prototype is repeated, is one such part. *)
Definition proper_cover := forall (X : space) k L γ N (F : (X -> R) -> Prop),
  0 < L -> 0 < γ <= INR k -> has_net X (net_scale L (γ / 2)) (N (net_scale L (γ / 2))) ->
  (forall f, F f -> class X k L f) ->
  exists G, size G <= proper_cover_size (INR k) L γ N
    /\ covers G F (γ / 4) /\ forall g, In g G -> F g.

(** beyond.cover-parametric: a cover of size (k − 1)·N^k. *)
Definition parametric_cover := forall X k L a N,
  (2 <= k)%nat -> 0 < L -> has_net X (snap_scale L a) (N (snap_scale L a)) ->
  has_cover (class X k L) a (exp (log_parametric_cover_size (INR k) L a N)).

(** * Probability (§3.1) *)

Definition bounded {Z} (f : Z -> R) : Prop := exists B, forall z, - B <= f z <= B.

(** A distribution is given by its expectation. A linear one will do. We ask only that it be
    sublinear, so that every probability measure gives one on all bounded functions, measurable
    or not: its outer integral. *)
Record expectation {Z} (E : (Z -> R) -> R) : Prop := {
  E_constant : forall c, E (fun _ => c) = c;
  E_monotone : forall f g, bounded f -> bounded g -> (forall z, f z <= g z) -> E f <= E g;
  E_add : forall f g, bounded f -> bounded g -> E (fun z => f z + g z) <= E f + E g;
  E_scale : forall c f, 0 <= c -> bounded f -> E (fun z => c * f z) = c * E f }.

(** Monotone convergence, or countable additivity. Every outer integral has it too. Only the kl
    form and [countable_classes] need it. *)
Definition continuous {Z} (E : (Z -> R) -> R) : Prop := forall (fs : nat -> Z -> R) f,
  (forall n z, 0 <= fs n z <= fs (S n) z) -> (forall z, f z <= 1) ->
  (forall z, is_lub (fun y => exists n, y = fs n z) (f z)) ->
  forall c, (forall n, E (fs n) <= c) -> E f <= c.

(** P(A), where A is measurable. For any other A and an outer integral E, [chance] is the outer
    probability and [probability] is the inner one. For E = [product] see below. *)
Definition chance {Z} (E : (Z -> R) -> R) (A : Z -> Prop) : R := E (fun z => indicator (A z)).
Definition probability {Z} (E : (Z -> R) -> R) (A : Z -> Prop) : R :=
  1 - E (fun z => indicator (~ A z)).

(** Carathéodory's criterion, which an outer integral meets on every measurable event. *)
Definition measurable {Z} (E : (Z -> R) -> R) (A : Z -> Prop) : Prop := forall f, bounded f ->
  E f = E (fun z => indicator (A z) * f z) + E (fun z => indicator (~ A z) * f z).

(** P^m, as an iterated expectation, with the first point outermost. On a measurable event that is
    the product measure. On any other, [probability (product E m)] lies between the inner and the
    outer product measure. It can exceed the inner one, and can depend on the order of the points.
    So a theorem below bounds the product measure of an event only where that is measurable. *)
Fixpoint product {Z} (E : (Z -> R) -> R) (m : nat) (f : list Z -> R) : R :=
  match m with O => f [] | S m => E (fun z => product E m (fun rest => f (z :: rest))) end.

Definition hits {Z} (A : Z -> Prop) (sample : list Z) : R := sum (fun z => indicator (A z)) sample.

(** A labelled point is a pair (x, b), and [true] is the label +1. *)
Definition sign (b : bool) : R := if b then 1 else -1.
Definition sgn (y : R) : R := if Rle_dec 0 y then 1 else -1.

Definition below {X} (t : R) (f : X -> R) (z : X * bool) : Prop := f (fst z) * sign (snd z) <= t.

(** er_P(f) and er^γ_z(f). *)
Definition error {X} (P : (X * bool -> R) -> R) (f : X -> R) : R :=
  probability P (fun z => sgn (f (fst z)) <> sign (snd z)).
Definition margin_error {X} (sample : list (X * bool)) (γ : R) (f : X -> R) : R :=
  sum (fun z => indicator (f (fst z) * sign (snd z) < γ)) sample / size sample.

(** * Theorem 3.1: spheres.margin-bound *)

(** N∞(F, a, size) ≤ n (§3.2). The covers may lie outside F, which only makes N∞ smaller. *)
Definition sample_covers {X} (F : (X -> R) -> Prop) (a : R) (size n : nat) : Prop :=
  forall points, length points = size -> exists G, (length G <= n)%nat /\
    forall f, F f -> exists g, In g G /\ forall x, In x points -> Rabs (f x - g x) <= a.

(** The expectation over two independent samples, and the exchange of their points where σ says. *)
Definition twice {Z} (E : (Z -> R) -> R) (m : nat) (φ : list Z -> list Z -> R) : R :=
  product E m (fun s => product E m (φ s)).
Fixpoint mix {Z} (σ : list bool) (s s' : list Z) : list Z :=
  match σ, s, s' with
  | b :: σ, z :: s, z' :: s' => (if b then z' else z) :: mix σ s s'
  | _, _, _ => s
  end.

(** For a measurable φ the two sides are equal, by linearity and Fubini's theorem. *)
Definition exchangeable {Z} (E : (Z -> R) -> R) (m : nat) (φ : list Z -> list Z -> R) : Prop :=
  forall σs, size σs * twice E m φ
    <= twice E m (fun s s' => sum (fun σ => φ (mix σ s s') (mix σ s' s)) σs).

(** What the paper leaves unsaid: the supremum over F of (errors on a second sample) − 3·(margin
    errors on the first) is measurable. [gap] is an increasing function of that difference. *)
Definition gap {X} (t : R) (f : X -> R) (s s' : list (X * bool)) : R :=
  exp (- (3 / 5) * (3 * hits (below t f) s + hits (fun z => ~ below 0 f z) s')).
Definition measurable_suprema {X} P (m : nat) (F : (X -> R) -> Prop) : Prop := forall t φ,
  (forall s s', is_lub (fun y => exists f, F f /\ y = gap t f s s') (φ s s')) ->
  exchangeable P m φ.

(** The frame of the theorem, in which [ε m N B γ δ] is what is added to 3·er^γ. *)
Definition margin_theorem (ε : R -> R -> R -> R -> R -> R) := forall X (F :
  (X -> R) -> Prop) P m δ B,
  expectation P -> measurable_suprema P m F -> (1 <= m)%nat -> 0 < δ < 1 -> 0 < B ->
  1 - δ <= probability (product P m) (fun sample => forall f γ N,
    F f -> 0 < γ <= B -> sample_covers F (γ / 4) (2 * m) N ->
    error P f <= 3 * margin_error sample γ f + ε (INR m) (INR N) B γ δ).

Definition theorem_3_1 :=
  margin_theorem (fun m N B γ δ => 4 / m * (ln N + ln (4 * B / (γ * δ)))).
Definition sharper_margin_bound :=
  margin_theorem (fun m N B γ δ => 5 / (3 * m) * (ln N + ln (2 * B / (γ * δ)))).

(** Every countable class of measurable functions has measurable suprema. *)
Definition countable_classes := forall X (fs : nat -> X -> R) P m,
  expectation P -> continuous P -> (forall n t, measurable P (below t (fs n))) ->
  measurable_suprema P m (fun f => exists n, f = fs n).

(** * Generalization (§5) *)

(** w₁, w₂, ... are positive, and their sum is at most [total]. *)
Definition weights (w : nat -> R) (total : R) : Prop :=
  (forall i, (1 <= i)%nat -> 0 < w i) /\ forall n, sum w (seq 1 n) <= total.

Definition square_weight (i : R) := 6 / (PI * PI * i * i).
Definition dyadic_level (L : R) := ln (2 * L) / ln 2.
Definition level (L : R) : nat := Z.to_nat (Int_part (dyadic_level L)).  (* ⌊log₂ 2R⌋ *)

(** The frame of every bound. With probability at least 1 − δ the sample is such that, for
    all k, R and γ, all Π with k prototypes and R(Π) ≤ R, and all N that bound the covering
    number at γ/(4(2R + 1)), the [claim] holds of er_P and er^γ. The paper's R ≥ 1 follows.
    It also holds where every point with f = 0 counts as an error, whichever label it is given. *)
Definition with_confidence {X : space} (P : (X * bool -> R) -> R) (m : nat) (δ : R)
    (claim : forall (k : nat) (L γ : R) (N : R -> R) (er erγ : R), Prop) : Prop :=
  1 - δ <= probability (product P m) (fun sample => forall (Π : prototypes X) L γ N,
    lipschitz_bound Π <= L -> 0 < γ <= INR (count Π) ->
    has_net X (net_scale (2 * L) γ) (N (net_scale (2 * L) γ)) ->
    forall er, er = error P (discriminant Π) \/ er = probability P (below 0 (discriminant Π)) ->
    claim (count Π) L γ N er (margin_error sample γ (discriminant Π))).

(** The hypotheses that the bounds share. [δs] is the sequence δᵢ. *)
Definition setting {X : space} (P : (X * bool -> R) -> R) (m : nat) (δ : R) (α δs : nat -> R) :=
  expectation P /\ (1 <= m)%nat /\ 0 < δ < 1 /\ weights α 1 /\ weights δs δ.

Definition log_cover_size (k L γ : R) (N : R -> R) :=
  N (net_scale L γ) * ln (11 * k * (L + 1) / γ).
Definition zero_error_bound (k L m γ αk δi : R) (N : R -> R) :=
  4 / m * (log_cover_size k (2 * L) γ N + ln (4 * k / (γ * αk * δi))).
Definition explicit_epsilon (k L m γ δ log2R : R) (N : R -> R) :=
  4 / m * (log_cover_size k (2 * L) γ N + ln (PI ^ 4 * k ^ 3 * log2R ^ 2 / (9 * γ * δ))).
Definition margin_bound (erγ ε : R) := 3 * erγ + ε.

(** spheres.generalization *)
Definition theorem_5_1 := forall X P m δ α δs, @setting X P m δ α δs ->
  with_confidence P m δ (fun k L γ N er erγ =>
    er <= margin_bound erγ (zero_error_bound (INR k) L (INR m) γ (α k) (δs (level L)) N)).

(** spheres.explicit *)
Definition corollary_5_2 := forall (X : space) P m δ,
  expectation P -> (1 <= m)%nat -> 0 < δ < 1 ->
  @with_confidence X P m δ (fun k L γ N er erγ =>
    er <= margin_bound erγ (explicit_epsilon (INR k) L (INR m) γ δ (dyadic_level L) N)).

(** spheres.zero-error *)
Definition corollary_5_3 := forall X P m δ α δs, @setting X P m δ α δs ->
  with_confidence P m δ (fun k L γ N er erγ =>
    erγ = 0 -> er <= zero_error_bound (INR k) L (INR m) γ (α k) (δs (level L)) N).

(** * This project's bound: beyond.generalization *)

Definition complexity (k L γ αk δi : R) (N : R -> R) :=
  Rmin (log_cover_size k (2 * L) γ N) (log_parametric_cover_size k (2 * L) (γ / 4) N)
  + ln (2 * k / (γ * αk * δi)).
Definition linear_bound (erγ C m λ : R) := (λ * erγ + C / m) / (1 - exp (- λ)).
Definition kl_bound (erγ C m λ : R) := (1 - exp (- (λ * erγ + C / m))) / (1 - exp (- λ)).

(** kl(q ‖ p). At q = 0 its first term is 0, as usual. At p = 1 it is infinite, which is why
    [kl_form] also says that er_P < 1. *)
Definition relative_entropy (q p : R) := q * ln (q / p) + (1 - q) * ln ((1 - q) / (1 - p)).

(** In both forms, λ may be chosen after the sample is seen. *)
Definition linear_form := forall X P m δ α δs, @setting X P m δ α δs ->
  with_confidence P m δ (fun k L γ N er erγ =>
    has_net X (snap_scale (2 * L) (γ / 4)) (N (snap_scale (2 * L) (γ / 4))) ->
    let C := complexity (INR k) L γ (α k) (δs (level L)) N in
    forall λ, 0 < λ -> er <= linear_bound erγ C (INR m) λ).

Definition kl_form := forall X P m δ α δs, @setting X P m δ α δs -> continuous P ->
  with_confidence P m δ (fun k L γ N er erγ =>
    has_net X (snap_scale (2 * L) (γ / 4)) (N (snap_scale (2 * L) (γ / 4))) ->
    let C := complexity (INR k) L γ (α k) (δs (level L)) N in
    (forall λ, 0 < λ -> er <= kl_bound erγ C (INR m) λ)
    /\ (erγ < er -> er < 1 /\ relative_entropy erγ er <= C / INR m)).

(** * Compression, after Littlestone and Warmuth: beyond.compression *)

Definition subsets (n k : nat) : R := if k <=? n then C n k else 0.
Definition binomial_tail (n e : nat) (p : R) : R :=
  sum (fun j => subsets n j * p ^ j * (1 - p) ^ (n - j)) (seq 0 (S e)).
Definition compression_weight (k : R) := square_weight (k - 1).
Definition compression_level (m k : nat) (δ w : R) := δ * w / subsets m k.

(** The event A, which happened e times in these trials, has a probability at which the tail is
    above the level. So it is below every p at which the tail is not. *)
Definition tail_bound {Z} (P : (Z -> R) -> R) (A : Z -> Prop) (trials : list Z) (level : R) :=
  forall e, hits A trials = INR e ->
  level < binomial_tail (length trials) e (probability P A) /\
  forall p, 0 <= p -> binomial_tail (length trials) e p <= level -> probability P A < p.

(** The points of a sample that σ marks with b, in their order. *)
Definition marked {Z} (b : bool) (σ : list bool) (sample : list Z) : list Z :=
  map snd (filter (fun a => Bool.eqb (fst a) b) (combine σ sample)).

(** [errs chosen z] says that the classifier made from the chosen points errs on z. It may be any
    rule, on any dissimilarity and with any labels. We ask only that the chosen points could as
    well be drawn first. That is Fubini's theorem, where [errs] is measurable in all its points. *)
Definition measurable_rule {Z} (P : (Z -> R) -> R) (errs : list Z -> Z -> Prop) := forall σ level,
  let fails chosen others := indicator (~ tail_bound P (errs chosen) others level) in
  product P (length σ) (fun s => fails (marked true σ s) (marked false σ s))
  <= product P (length (marked true σ σ))
       (fun chosen => product P (length (marked false σ σ)) (fails chosen)).

Definition compression := forall Z (P : (Z -> R) -> R) errs m δ (w : nat -> R),
  expectation P -> measurable_rule P errs -> 0 <= δ ->
  (forall k, 0 <= w k) -> sum w (seq 0 (S m)) <= 1 ->
  1 - δ <= probability (product P m) (fun sample => forall σ, length σ = m ->
    let chosen := marked true σ sample in let k := length chosen in
    tail_bound P (errs chosen) (marked false σ sample) (compression_level m k δ (w k))).

(** The product's weights are such a w. *)
Definition compression_weights := let w k := if k <? 2 then 0 else compression_weight (INR k) in
  (forall k, 0 <= w k) /\ forall n, sum w (seq 0 n) <= 1.

(** Clopper and Pearson's bound, the case k = 0. A is the event that a fixed classifier errs. *)
Definition held_out := forall Z (P : (Z -> R) -> R) A m δ, expectation P -> 0 <= δ ->
  1 - δ <= probability (product P m) (fun sample =>
    tail_bound P A sample (compression_level m 0 δ 1)).

(** * The nearest-neighbour rule on a random sample *)

(** Nock and Sebban's setting (§2). The classes are 1, ..., c, and [posterior x] is a(x). The
    distance is any pseudometric, whose balls are measurable. Ties may be broken in any way. *)
Record problem := {
  site :> Type;
  distance : site -> site -> R;
  distance_self : forall x, distance x x = 0;
  distance_symmetric : forall x y, distance x y = distance y x;
  distance_triangle : forall x y z, distance x z <= distance x y + distance y z;
  nearest : list site -> site -> site;
  nearest_least : forall sample x y, In y sample -> distance x (nearest sample x) <= distance x y;
  classes : nat;
  two_classes : (2 <= classes)%nat;
  posterior : site -> nat -> R;
  posterior_nonneg : forall x i, 0 <= posterior x i;
  posterior_total : forall x, sum (posterior x) (seq 1 classes) = 1;
  marginal : (site -> R) -> R;
  marginal_expectation : expectation marginal;
  measurable_balls : forall c ρ, measurable marginal (fun x => distance x c <= ρ) }.

(** P_S(x) of eq. (5), its expectation over x and over samples of size m, P*(x) and P*. *)
Definition local_risk (c : nat) (a b : nat -> R) := 1 - sum (fun i => a i * b i) (seq 1 c).
Definition expected_risk (X : problem) (m : nat) : R :=
  product (marginal X) m (fun sample => marginal X (fun x =>
    local_risk (classes X) (posterior X x) (posterior X (nearest X sample x)))).
Definition local_bayes_risk (c : nat) (a : nat -> R) := 1 - fold_right Rmax 0 (map a (seq 1 c)).
Definition bayes_risk (X : problem) : R :=
  marginal X (fun x => local_bayes_risk (classes X) (posterior X x)).
Definition cover_hart (c p : R) := 2 * p - c / (c - 1) * p ^ 2.

Definition is_net (X : problem) (ρ : R) (net : list X) : Prop :=
  forall x, exists c, In c net /\ distance X x c <= ρ.
Definition modulus (X : problem) (ε ω : R) : Prop := forall x y i, In i (seq 1 (classes X)) ->
  distance X x y <= ε -> Rabs (posterior X x i - posterior X y i) <= ω.

(** beyond.random-sample *)
Definition random_sample := forall X m ε ω net,
  (1 <= m)%nat -> 0 < ε -> is_net X (ε / 2) net -> modulus X ε ω ->
  expected_risk X m <= cover_hart (INR (classes X)) (bayes_risk X) + ω + size net / (exp 1 * INR m).

(** neighbors.limit: Cover and Hart's theorem, on a totally bounded space whose class
    probabilities are uniformly continuous. *)
Definition cover_hart_limit := forall X,
  (forall ρ, 0 < ρ -> exists net, is_net X ρ net) ->
  (forall ω, 0 < ω -> exists ε, 0 < ε /\ modulus X ε ω) ->
  forall η, 0 < η -> exists m0, forall m, (m0 <= m)%nat ->
    expected_risk X m <= cover_hart (INR (classes X)) (bayes_risk X) + η.

(** * The hypotheses can be met *)

(** The paper's example of weights, which are the product's defaults. *)
Definition default_weights := forall δ, 0 < δ -> weights (fun i => δ * square_weight (INR i)) δ.

(** Every distribution of finite support, as a list of (mass, outcome). *)
Definition finite_mean {Z} (masses : list (R * Z)) (f : Z -> R) : R :=
  sum (fun a => fst a * f (snd a)) masses.
Definition finite_support := forall Z (masses : list (R * Z)),
  (forall a, In a masses -> 0 <= fst a) -> sum fst masses = 1 ->
  expectation (finite_mean masses) /\ continuous (finite_mean masses).

(** Under such a distribution, every event, class and rule is measurable. *)
Definition finite_measurability := forall X (masses : list (R * (X * bool))),
  (forall A, measurable (finite_mean masses) A) /\ (forall m F,
    measurable_suprema (finite_mean masses) m F)
  /\ forall errs, measurable_rule (finite_mean masses) errs.

(** The uniform distribution on [a, b], under which every interval is measurable. *)
Definition uniform_distribution := forall a b, a < b -> exists E, expectation E
  /\ (forall f (integrable : Riemann_integrable f a b), E f = RiemannInt integrable / (b - a))
  /\ forall u v, measurable E (fun x => u <= x <= v).

(** A cover in the sup-norm, such as Theorem 4.2's, serves Theorem 3.1. *)
Definition covers_serve := forall X (F : (X -> R) -> Prop) a size n,
  has_cover F a (INR n) -> sample_covers F a size n.

(** A problem that meets the hypotheses of Cover and Hart's theorem, and attains its bound: the
    uniform distribution on [0, 1], with a quarter of the labels wrong. *)
Definition neighbors_instance := exists X,
  (forall ρ, 0 < ρ -> exists net, is_net X ρ net) /\ (forall ε, modulus X ε 0)
  /\ bayes_risk X = 1 / 4 /\ forall m, expected_risk X m = cover_hart (INR (classes X)) (1 / 4).

(** One case that meets every hypothesis of §5's bounds at once, with bounds below 1/10. *)
Definition instance := exists X P m α δs (Π : prototypes X) L γ N sample,
  let k := count Π in
  let erγ := margin_error sample γ (discriminant Π) in
  let C := complexity (INR k) L γ (α k) (δs (level L)) N in
  @setting X P m (1 / 20) α δs /\ continuous P /\ length sample = m
  /\ lipschitz_bound Π <= L /\ 0 < γ <= INR k /\ (forall ρ, 0 < ρ -> has_net X ρ (N ρ))
  /\ margin_bound erγ (zero_error_bound (INR k) L (INR m) γ (α k) (δs (level L)) N) < 1 / 10
  /\ linear_bound erγ C (INR m) 1 < 1 / 10.
