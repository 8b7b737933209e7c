(** What Coq checks, to be held against Anthony and Ratsaby, "Classification based on prototypes
    with spheres of influence". This file has every definition and statement, and no proof.
    [L] is the paper's R, since [R] names the real numbers. *)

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

(** Monotone convergence, or countable additivity. Every outer integral has it too, and only
    the kl form needs it. *)
Definition continuous {Z} (E : (Z -> R) -> R) : Prop := forall (fs : nat -> Z -> R) f,
  (forall n z, 0 <= fs n z <= fs (S n) z) -> (forall z, f z <= 1) ->
  (forall z, is_lub (fun y => exists n, y = fs n z) (f z)) ->
  forall c, (forall n, E (fs n) <= c) -> E f <= c.

(** P(A). Where A is not measurable, this is the inner probability. *)
Definition probability {Z} (E : (Z -> R) -> R) (A : Z -> Prop) : R :=
  1 - E (fun z => indicator (~ A z)).

(** P^m, as an iterated expectation. On measurable events that is the product measure. *)
Fixpoint product {Z} (E : (Z -> R) -> R) (m : nat) (f : list Z -> R) : R :=
  match m with O => f [] | S m => E (fun z => product E m (fun rest => f (z :: rest))) end.

(** A labelled point is a pair (x, b), and [true] is the label +1. *)
Definition sign (b : bool) : R := if b then 1 else -1.
Definition sgn (y : R) : R := if Rle_dec 0 y then 1 else -1.

(** er_P(f) and er^γ_z(f). *)
Definition error {X} (P : (X * bool -> R) -> R) (f : X -> R) : R :=
  probability P (fun z => sgn (f (fst z)) <> sign (snd z)).
Definition margin_error {X} (sample : list (X * bool)) (γ : R) (f : X -> R) : R :=
  sum (fun z => indicator (f (fst z) * sign (snd z) < γ)) sample / size sample.

(** * Generalization (§5) *)

(** w₁, w₂, ... are positive, and their sum is at most [total]. *)
Definition weights (w : nat -> R) (total : R) : Prop :=
  (forall i, (1 <= i)%nat -> 0 < w i) /\ forall n, sum w (seq 1 n) <= total.

Definition square_weight (i : R) := 6 / (PI * PI * i * i).
Definition dyadic_level (L : R) := ln (2 * L) / ln 2.
Definition level (L : R) : nat := Z.to_nat (Int_part (dyadic_level L)).  (* ⌊log₂ 2R⌋ *)

(** The frame of every bound. With probability at least 1 − δ the sample is such that, for
    all k, R and γ, all Π with k prototypes and R(Π) ≤ R, and all N that bound the covering
    number at γ/(4(2R + 1)), the [claim] holds of er_P and er^γ. The paper's R ≥ 1 follows. *)
Definition with_confidence {X : space} (P : (X * bool -> R) -> R) (m : nat) (δ : R)
    (claim : forall (k : nat) (L γ : R) (N : R -> R) (er erγ : R), Prop) : Prop :=
  1 - δ <= probability (product P m) (fun sample => forall (Π : prototypes X) L γ N,
    lipschitz_bound Π <= L -> 0 < γ <= INR (count Π) ->
    has_net X (net_scale (2 * L) γ) (N (net_scale (2 * L) γ)) ->
    claim (count Π) L γ N (error P (discriminant Π)) (margin_error sample γ (discriminant Π))).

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

(** * The hypotheses can be met *)

(** The paper's example of weights, which are the product's defaults. *)
Definition default_weights := forall δ, 0 < δ -> weights (fun i => δ * square_weight (INR i)) δ.

(** Every distribution of finite support, as a list of (mass, outcome). *)
Definition mean {Z} (masses : list (R * Z)) (f : Z -> R) : R :=
  sum (fun a => fst a * f (snd a)) masses.
Definition finite_support := forall Z (masses : list (R * Z)),
  (forall a, In a masses -> 0 <= fst a) -> sum fst masses = 1 ->
  expectation (mean masses) /\ continuous (mean masses).

(** One case that meets every hypothesis above at once, with bounds below 1/10. *)
Definition instance := exists X P m α δs (Π : prototypes X) L γ N sample,
  let k := count Π in
  let erγ := margin_error sample γ (discriminant Π) in
  let C := complexity (INR k) L γ (α k) (δs (level L)) N in
  @setting X P m (1 / 20) α δs /\ continuous P /\ length sample = m
  /\ lipschitz_bound Π <= L /\ 0 < γ <= INR k /\ (forall ρ, 0 < ρ -> has_net X ρ (N ρ))
  /\ margin_bound erγ (zero_error_bound (INR k) L (INR m) γ (α k) (δs (level L)) N) < 1 / 10
  /\ linear_bound erγ C (INR m) 1 < 1 / 10.
