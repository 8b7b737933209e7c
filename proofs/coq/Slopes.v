(** The kernel's derivatives,
  and its rule that a function grows where its derivative is positive. *)

From Soi Require Export Rules.

(** f is continuous at t, and has the derivative s there if t is [inside] the interval. *)
Definition slope (inside : Prop) (t : R) (f : R -> R) (s : R) :=
  continuity_pt f t /\ (inside -> derivable_pt_lim f t s).

Lemma slope_constant inside t c : slope inside t (fun _ => c) 0.
Proof. split; [now apply continuity_pt_const | intros; apply derivable_pt_lim_const]. Qed.

Lemma slope_variable inside t : slope inside t (fun x => x) 1.
Proof. split; [apply derivable_continuous, derivable_id | intros; apply derivable_pt_lim_id]. Qed.

Lemma slope_add {inside t f g r s} : slope inside t f r -> slope inside t g s ->
  slope inside t (fun x => f x + g x) (r + s).
Proof.
  intros [] []. split; [now apply (continuity_pt_plus f g) |].
  intros. apply (derivable_pt_lim_plus f g); auto.
Qed.

Lemma slope_mul {inside t f g r s} : slope inside t f r -> slope inside t g s ->
  slope inside t (fun x => f x * g x) (r * g t + f t * s).
Proof.
  intros [] []. split; [now apply (continuity_pt_mult f g) |].
  intros. apply (derivable_pt_lim_mult f g); auto.
Qed.

Lemma slope_neg {inside t f r} : slope inside t f r -> slope inside t (fun x => - f x) (- r).
Proof.
  intros []. split; [now apply (continuity_pt_opp f) | intros; apply (derivable_pt_lim_opp f);
    auto].
Qed.

Lemma slope_sub {inside t f g r s} : slope inside t f r -> slope inside t g s ->
  slope inside t (fun x => f x - g x) (r - s).
Proof. intros Hf Hg. exact (slope_add Hf (slope_neg Hg)). Qed.

Lemma slope_div {inside t f g r s} : slope inside t f r -> slope inside t g s -> g t <> 0 ->
  slope inside t (fun x => f x / g x) ((r - f t / g t * s) / g t).
Proof.
  intros [] [] ?. split; [now apply (continuity_pt_div f g) |]. intros.
  replace (_ / g t) with ((r * g t - s * f t) / (g t)²) by (unfold Rsqr; now field).
  apply (derivable_pt_lim_div f g); auto.
Qed.

Lemma slope_chain {inside t f r} g s s' : slope inside t f r -> derivable_pt_lim g (f t) s ->
  s' = s * r -> slope inside t (fun x => g (f x)) s'.
Proof.
  intros [] Hg ->.
  split; [apply (continuity_pt_comp f g) | intros; apply (derivable_pt_lim_comp f g)]; auto.
  apply derivable_continuous_pt. now exists s.
Qed.

Lemma slope_pow n {inside t f r} : slope inside t f r ->
  slope inside t (fun x => power (f x) (IZR (Z.of_nat (S n))))
    (IZR (Z.of_nat (S n)) * power (f t) (IZR (Z.of_nat n)) * r).
Proof.
  intros H. replace (fun x => power _ _) with (fun x => f x ^ S n) by now rewrite pow_is_power.
  apply (slope_chain (fun y => y ^ S n) _ _ H (derivable_pt_lim_pow _ _)).
  now rewrite power_nat, <- INR_IZR_INZ.
Qed.

Lemma slope_sqrt {inside t f r} : slope inside t f r -> 0 <= f t -> (inside -> 0 < f t) ->
  slope inside t (fun x => sqrt (f x)) (r / (2 * sqrt (f t))).
Proof.
  intros [] ? ?. split; [apply (continuity_pt_comp f sqrt); auto using continuity_pt_sqrt |].
  intros. unfold Rdiv. rewrite Rmult_comm.
  apply (derivable_pt_lim_comp f sqrt); auto using derivable_pt_lim_sqrt.
Qed.

Lemma slope_exp {inside t f r} : slope inside t f r ->
  slope inside t (fun x => exp (f x)) (r * exp (f t)).
Proof. intros H. apply (slope_chain exp _ _ H (derivable_pt_lim_exp _)), Rmult_comm. Qed.

Lemma slope_log {inside t f r} : slope inside t f r -> 0 < f t ->
  slope inside t (fun x => ln (f x)) (r / f t).
Proof. intros H G. apply (slope_chain ln _ _ H (derivable_pt_lim_ln _ G)), Rmult_comm. Qed.

Lemma slope_sin {inside t f r} : slope inside t f r ->
  slope inside t (fun x => sin (f x)) (r * cos (f t)).
Proof. intros H. apply (slope_chain sin _ _ H (derivable_pt_lim_sin _)), Rmult_comm. Qed.

Lemma slope_cos {inside t f r} : slope inside t f r ->
  slope inside t (fun x => cos (f x)) (- r * sin (f t)).
Proof. intros H. apply (slope_chain cos _ _ H (derivable_pt_lim_cos _)). ring. Qed.

Lemma slope_tan {inside t f r} : slope inside t f r -> cos (f t) <> 0 ->
  slope inside t (fun x => tan (f x)) (r * (1 + power (tan (f t)) 2)).
Proof.
  intros H G. refine (eq_ind _ _ (slope_div (slope_sin H) (slope_cos H) G) _ _).
  rewrite (power_nat 2 : forall x, power x 2 = x ^ 2). unfold tan. now field.
Qed.

Lemma slope_atan {inside t f r} : slope inside t f r ->
  slope inside t (fun x => atan (f x)) (r / (1 + power (f t) 2)).
Proof.
  intros H. apply (slope_chain atan _ _ H (derivable_pt_lim_atan _)).
  rewrite (power_nat 2 : forall x, power x 2 = x ^ 2). apply Rmult_comm.
Qed.

Lemma mean_value f f' a b : a < b -> (forall t, a <= t <= b -> slope (a < t < b) t f (f' t)) ->
  exists t, a < t < b /\ f b - f a = f' t * (b - a).
Proof.
  intros Hab H. assert (D : forall t, a < t < b -> derivable_pt_lim f t (f' t)).
  { intros t Ht. apply H; lra. }
  destruct (MVT f id a b (fun t Ht => exist _ _ (D t Ht)) (fun t _ => derivable_pt_id t) Hab)
    as (t & Ht & E); [apply H | intros; apply derivable_continuous, derivable_id |].
  exists t. rewrite derive_pt_id in E. unfold id in E. simpl in E. split; lra.
Qed.

Lemma monotone_lt f f' a b : a < b -> (forall t, a <= t <= b -> slope (a < t < b) t f (f' t)) ->
  (forall t, a < t < b -> 0 < f' t) -> f a < f b.
Proof. intros Hab H G. destruct (mean_value f f' a b Hab H) as (t & ?%G & ?). nra. Qed.

Lemma monotone_le f f' a b : a <= b -> (forall t, a <= t <= b -> slope (a < t < b) t f (f' t)) ->
  (forall t, a < t < b -> 0 <= f' t) -> f a <= f b.
Proof.
  intros [Hab | ->] H G; [| lra]. destruct (mean_value f f' a b Hab H) as (t & ?%G & ?). nra.
Qed.
