(** Tactics that show a formula of the Python side to be the one in the statements. *)

From Soi Require Export Kernel.

(** * Lists as the kernel's vectors, which are numbered from 1 *)

Definition entry {A} (default : A) (l : list A) (i : R) := nth (steps (i - 1)) l default.

Lemma fold_entries {A} op start (f : A -> R) x a m l :
  (forall i, a (m + INR i) = f (nth i l x)) ->
  fold_from op start a m (length l) = fold_left op (map f l) start.
Proof.
  intros H. rewrite <- (firstn_all l) at 2. generalize (le_n (length l)).
  generalize (length l) at 1 3 4.
  induction n as [| n IH]; intros Hn; [easy |].
  replace (firstn (S n) l) with (firstn n l ++ [nth n l x]).
  - rewrite map_app, fold_left_app, <- IH by lia. simpl. now rewrite H.
  - clear - Hn. revert l Hn. induction n; intros [| b l] Hn; simpl in *; try easy. f_equal.
    apply IHn. lia.
Qed.

Lemma sum_entries {A} (x : A) f l : sum f l = sum_over 1 (size l) (fun i => f (entry x l i)).
Proof.
  unfold sum_over, size. rewrite (steps_INR _ (length l)), (fold_entries _ _ f x); [| | ring].
  - rewrite fold_symmetric by (intros; ring). induction l; simpl; congruence.
  - intros i. unfold entry. now rewrite (steps_INR _ i) by ring.
Qed.

Lemma radius_entries {X : space} (x : X) l : l <> [] ->
  radius l = fun p => least_over 1 (size l) (fun j => d p (entry x l j)).
Proof.
  destruct l as [| q l]; [easy |]. intros _. extensionality p. unfold least_over.
  rewrite (steps_INR _ (length l)), (fold_entries _ _ (d p) x); [| | rewrite size_cons;
    unfold size; ring].
  - unfold entry. rewrite steps_none by lra. simpl. generalize (d p q) (d_diameter X p q).
    induction l as [| q' l IH]; simpl; intros r Hr; [now apply Rmin_left |].
    rewrite Rmin_assoc. apply IH. split_cases; lra.
  - intros i. unfold entry. now rewrite (steps_INR _ (S i)) by (rewrite S_INR; ring).
Qed.

(** * Natural numbers as the kernel's integers *)

Lemma sum_over_INR n a : sum_over 1 (INR n) a = sum (fun i => a (INR i)) (seq 1 n).
Proof.
  unfold sum_over. rewrite (steps_INR _ n) by ring. induction n as [| n IH]; [easy |].
  now rewrite sum_last, <- IH, plus_INR.
Qed.

Lemma greatest_over_INR n a : (forall x, 0 <= a x) ->
  greatest_over 1 (INR (S n)) a = fold_right Rmax 0 (map (fun i => a (INR i)) (seq 1 (S n))).
Proof.
  intros H. unfold greatest_over. rewrite (steps_INR _ n) by (rewrite S_INR; ring).
  rewrite <- fold_symmetric by auto using Rmax_assoc, Rmax_comm.
  induction n as [| n IH]; [simpl; now rewrite Rmax_right |].
  rewrite seq_S, map_app, fold_left_app, <- IH. cbn [map fold_left fold_from]. do 2 f_equal.
  rewrite plus_INR, (S_INR n). simpl. ring.
Qed.

Lemma choose_INR n k : (k <= n)%nat -> choose (INR n) (INR k) = subsets n k.
Proof.
  assert (F : forall j, factorial (INR j) = INR (fact j)).
  { intros j. unfold factorial, product_over. rewrite (steps_INR _ j) by ring.
    induction j as [| j IH]; [easy |]. rewrite fact_simpl, mult_INR, S_INR, <- IH. simpl. ring. }
  intros H. unfold choose, subsets, if_else, C. rewrite <- minus_INR, !F, leb_correct by easy.
  pose (le_INR _ _ H). pose (pos_INR k). split_indicators; lra.
Qed.

(** * Tactics for the generated file *)

Ltac unfold_formulas :=
  cbv beta delta [
    influence net_scale snap_scale cover_size proper_cover_size log_cover_size
    log_parametric_cover_size square_weight dyadic_level zero_error_bound explicit_epsilon
    margin_bound complexity linear_bound kl_bound relative_entropy compression_weight
    compression_level binomial_tail cover_hart local_risk local_bayes_risk Rpower ].

(** Two formulas are the same, up to the laws of a ring at each depth. *)
Ltac same :=
  lazymatch goal with
  | |- ?a = ?a => reflexivity
  | |- (fun _ => _) = _ => apply functional_extensionality; intro; same
  | |- power _ _ = _ => rewrite power_positive by positive; same
  | |- ?f _ = ?f _ => first [apply (f_equal f); same | ring]
  | |- ?f _ _ = ?f _ _ => first [ring | apply (f_equal2 f); same]
  | |- _ => ring
  end.

Ltac same_formula := intros; unfold_formulas; same.

Ltac same_classifier Π x :=
  unfold discriminant, lipschitz_bound;
  rewrite !(sum_entries x), (radius_entries x (positives Π)), (radius_entries x (negatives Π))
    by apply Π;
  same_formula.

Ltac same_tail :=
  intros; unfold_formulas; rewrite <- S_INR, sum_over_INR, sum_shift; apply sum_ext;
  intros j ?%in_seq; rewrite S_INR; replace (INR j + 1 - 1) with (INR j) by ring;
  rewrite <- minus_INR, choose_INR, !power_INR by lia; same.

Ltac same_counts :=
  intros; unfold_formulas; rewrite ?choose_INR, ?sum_over_INR, ?greatest_over_INR by easy; same.
