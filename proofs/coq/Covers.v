(** The discriminant is Lipschitz in the point and in the prototypes. Each gives a cover. *)

From Soi Require Export Basics.

Section Classifier.
  Context {X : space}.
  Implicit Types (x y p q : X) (own opposite : list X) (Π : prototypes X).

  Lemma d_nonneg x y : 0 <= d x y.
  Proof.
    pose proof (d_triangle X x y x) as H.
    rewrite (d_symmetric X y x), (proj2 (d_zero X x x)) in H by easy. lra.
  Qed.

  Lemma d_moves x y p q : Rabs (d x p - d y q) <= d x y + d p q.
  Proof.
    pose (d_triangle X x y p). pose (d_triangle X y q p). pose (d_symmetric X x y).
    pose (d_triangle X y x q). pose (d_triangle X x p q). pose (d_symmetric X p q).
    apply abs_le. lra.
  Qed.

  Lemma d_self x : d x x = 0.
  Proof. now apply d_zero. Qed.

  Lemma radius_range opposite p : ~ In p opposite -> 0 < radius opposite p <= 1.
  Proof.
    induction opposite as [| q rest IH]; simpl; intros H; [lra |].
    assert (d p q <> 0) by (rewrite d_zero; intros ->; tauto).
    pose (d_nonneg p q). specialize (IH ltac:(tauto)). split_cases; lra.
  Qed.

  Definition apart own opposite := forall p, In p own -> 0 < radius opposite p <= 1.

  Lemma radii_range Π : apart (positives Π) (negatives Π) /\ apart (negatives Π) (positives Π).
  Proof. split; intros p H; apply radius_range; intros G; eapply (disjoint X Π); eauto. Qed.

  Lemma two_prototypes Π : (2 <= count Π)%nat.
  Proof. destruct Π as [[|] [|] [? ?] ?]; try easy. unfold count. simpl. lia. Qed.

  Lemma count_le_lipschitz Π : INR (count Π) <= lipschitz_bound Π.
  Proof.
    assert (H : forall own opposite, apart own opposite ->
      size own <= sum (fun p => 1 / radius opposite p) own).
    { intros own opposite H. rewrite <- (Rmult_1_r (size own)), <- sum_constant.
      apply sum_le. intros p Hp. destruct (H p Hp). apply le_div; lra. }
    unfold count. rewrite plus_INR. apply Rplus_le_compat; apply H, radii_range.
  Qed.

  Lemma discriminant_range Π x : - INR (count Π) <= discriminant Π x <= INR (count Π).
  Proof.
    assert (H : forall own opposite, apart own opposite ->
      0 <= sum (fun p => influence (d x p) (radius opposite p)) own <= size own).
    { intros own opposite H. apply sum_range. intros p Hp. destruct (H p Hp). pose (d_nonneg x p).
      assert (0 <= d x p / radius opposite p) by (apply le_div; lra).
      unfold influence. split_cases; lra. }
    destruct (radii_range Π) as [H1%H H2%H].
    unfold discriminant, count, size in *. rewrite plus_INR. lra.
  Qed.

  Lemma influence_moves a b r e : 0 < r -> Rabs (a - b) <= e ->
    Rabs (influence a r - influence b r) <= e * (1 / r).
  Proof.
    intros Hr [H1 H2]%abs_le. apply (div_le_div _ _ r Hr) in H1, H2.
    unfold influence. apply abs_le. split_cases; lra.
  Qed.

  (** Thm 4.1. *)
  Lemma lipschitz Π x y : Rabs (discriminant Π x - discriminant Π y) <= d x y * lipschitz_bound Π.
  Proof.
    assert (H : forall own opposite, apart own opposite ->
      Rabs (sum (fun p => influence (d x p) (radius opposite p)) own
            - sum (fun p => influence (d y p) (radius opposite p)) own)
      <= d x y * sum (fun p => 1 / radius opposite p) own).
    { unfold apart. induction own as [| p own IH]; simpl; intros opposite H; apply abs_le; [lra |].
      pose proof (d_moves x y p p) as Hp. rewrite d_self, Rplus_0_r in Hp.
      apply (influence_moves _ _ (radius opposite p)), abs_le in Hp; [| apply H; auto].
      specialize (IH opposite ltac:(auto)). apply abs_le in IH. lra. }
    destruct (radii_range Π) as [H1%H%abs_le H2%H%abs_le].
    apply abs_le. unfold discriminant, lipschitz_bound. lra.
  Qed.

  (** The influence of a moved prototype, whose radius may have become 0. *)
  Definition moved_influence (a r : R) := if Rle_dec r a then 0 else 1 - a / r.
  Definition moved_total own opposite x :=
    sum (fun p => moved_influence (d x p) (radius opposite p)) own.

  Lemma influence_stable a a' r r' e : 0 < r -> 0 <= a' ->
    Rabs (a - a') <= e -> Rabs (r - r') <= 2 * e ->
    Rabs (influence a r - moved_influence a' r') <= 3 * e * (1 / r).
  Proof.
    intros Hr Ha' Ha%abs_le Hr'%abs_le. apply abs_le. unfold moved_influence, influence.
    assert (0 <= e / r) by (apply le_div; lra).
    destruct (Rle_dec r' a').
    - assert (1 - 3 * e / r <= a / r); [| split_cases; lra].
      apply le_div; [lra |]. field_simplify; lra.
    - assert (Ht : 0 <= a' / r' <= 1) by (split; [apply le_div | apply div_le]; lra).
      assert (Et : a' = a' / r' * r') by (field; lra). set (t := a' / r') in *. clearbody t.
      assert (- (3 * e) <= a - t * r <= 3 * e) as [H1 H2] by (subst a'; nra).
      apply (div_le_div _ _ r Hr) in H1, H2.
      replace ((a - t * r) / r) with (a / r - t) in * by (field; lra). split_cases; lra.
  Qed.

  Definition moved (e : R) := Forall2 (fun p q => d p q <= e).

  Lemma radius_stable e p p' opposite opposite' : d p p' <= e -> moved e opposite opposite' ->
    Rabs (radius opposite p - radius opposite' p') <= 2 * e.
  Proof.
    intros Hp. pose (d_nonneg p p').
    induction 1 as [| q q' ? ? ? _ IH]; simpl; apply abs_le; [lra |].
    pose proof (d_moves p p' q q') as Hd. apply abs_le in Hd, IH. split_cases; lra.
  Qed.

  Lemma total_stable e x own own' opposite opposite' :
    moved e own own' -> moved e opposite opposite' -> apart own opposite ->
    Rabs (sum (fun p => influence (d x p) (radius opposite p)) own - moved_total own' opposite' x)
    <= 3 * e * sum (fun p => 1 / radius opposite p) own.
  Proof.
    unfold apart, moved_total. intros Hown Hopposite.
    induction Hown as [| p p' ? ? Hp _ IH]; simpl; intros H; apply abs_le; [lra |].
    specialize (IH ltac:(auto)). pose proof (d_moves x x p p') as Hd. rewrite d_self in Hd.
    pose proof (influence_stable (d x p) (d x p') (radius opposite p) (radius opposite' p') e
      ltac:(apply H; auto) (d_nonneg _ _) ltac:(lra) (radius_stable _ _ _ _ _ Hp Hopposite)) as Hs.
    apply abs_le in Hs, IH. lra.
  Qed.
End Classifier.

(** * Counting *)

Definition pairs {A B C} (f : A -> B -> C) la lb :=
  map (fun ab => f (fst ab) (snd ab)) (list_prod la lb).

Lemma pairs_size {A B C} (f : A -> B -> C) la lb : size (pairs f la lb) = size la * size lb.
Proof. unfold size, pairs. now rewrite map_length, prod_length, mult_INR. Qed.

Lemma pairs_member {A B C} (f : A -> B -> C) la lb a b :
  In a la -> In b lb -> In (f a b) (pairs f la lb).
Proof. intros. apply in_map_iff. exists (a, b). auto using in_prod. Qed.

Lemma grid k ρ : 0 <= k -> 0 < ρ -> exists values, size values <= 2 * k / ρ + 1
  /\ forall y, - k <= y <= k -> exists v, In v values /\ Rabs (y - v) <= ρ.
Proof.
  intros Hk Hρ. destruct (floor_nat (2 * k / ρ)) as [Hn Hn']; [apply le_div; lra |].
  set (n := Z.to_nat _) in *. exists (map (fun i => INR i * ρ - k) (seq 0 (S n))). split.
  - unfold size. rewrite map_length, seq_length, S_INR. lra.
  - intros y Hy. destruct (floor_nat ((y + k) / ρ)) as [Hi Hi']; [apply le_div; lra |].
    set (i := Z.to_nat (Int_part ((y + k) / ρ))) in *. exists (INR i * ρ - k). split.
    + apply in_map_iff. exists i. split; [easy |]. apply in_seq. split; [lia |].
      apply INR_lt. rewrite plus_INR, S_INR. pose proof (div_le_div (y + k) (2 * k) ρ).
      simpl. lra.
    + apply le_div in Hi; [| lra]. apply Rlt_le, div_le in Hi'; [| lra]. apply abs_le. lra.
Qed.

(** §4.2: the functions that are constant near each point of a net, with values on a grid. *)
Fixpoint steps {X : space} ρ (values : list R) (net : list X) : list (X -> R) :=
  match net with
  | [] => [fun _ => 0]
  | c :: net =>
    pairs (fun v g x => if Rle_dec (d x c) ρ then v else g x) values (steps ρ values net)
  end.

Lemma grid_cover X k L ρ n base : 0 < L -> 0 < ρ -> 2 * INR k / ρ + 1 <= base ->
  has_net X ρ n -> has_cover (class X k L) ((L + 1) * ρ) (Rpower base n).
Proof.
  intros HL Hρ Hbase (net & Hn & Hnet). pose proof (pos_INR k) as Hk.
  destruct (grid (INR k) ρ Hk Hρ) as (values & Hsize & Hvalues).
  assert (0 <= 2 * INR k / ρ) by (apply le_div; lra).
  exists (steps ρ values net). split.
  - apply Rle_trans with (Rpower base (size net)); [| apply Rle_Rpower; lra].
    unfold size at 2. rewrite Rpower_pow by lra. clear Hn Hnet.
    induction net; simpl; [cbn; lra |]. rewrite pairs_size.
    apply Rmult_le_compat; auto using size_nonneg. lra.
  - intros f (Π & <- & HΠ & ->).
    enough (exists g, In g (steps ρ values net) /\ forall x, (exists c, In c net /\ d x c <= ρ) ->
      Rabs (discriminant Π x - g x) <= (L + 1) * ρ) as (g & ? & ?) by eauto.
    clear Hn Hnet. induction net as [| c net (g & Hg & IH)]; simpl.
    + eexists. split; [now left |]. now intros x (c & [] & _).
    + destruct (Hvalues _ (discriminant_range Π c)) as (v & Hv & Hnear%abs_le).
      eexists. split; [apply pairs_member; eassumption |]. intros x (c' & Hc' & Hx). simpl.
      destruct (Rle_dec (d x c) ρ) as [Hc | Hc]; [| destruct Hc' as [-> | ?]; [easy | eauto]].
      pose proof (lipschitz Π x c) as Hf%abs_le. pose proof (d_nonneg x c).
      assert (d x c * lipschitz_bound Π <= ρ * L) by (clear - HΠ HL Hc H0; nra). apply abs_le. lra.
Qed.

Theorem theorem_4_2_holds : theorem_4_2.
Proof.
  intros X k L γ N HL Hγ Hnet. unfold cover_size.
  replace (γ / 4) with ((L + 1) * net_scale L γ) by (unfold net_scale; field; lra).
  apply grid_cover; auto; unfold net_scale; [destruct Hγ; positive |].
  apply le_div; [lra |]. field_simplify; [nra | lra].
Qed.

(** Replace each member of a cover by a member of the class that is near it, if there is one. *)
Lemma cover_inside {X} (F : (X -> R) -> Prop) a n : has_cover F a n ->
  exists G, size G <= n /\ covers G F (2 * a) /\ forall g, In g G -> F g.
Proof.
  intros (G & Hsize & HG). set (near f g := forall x : X, Rabs (f x - g x) <= a).
  enough (exists G', size G' <= size G /\ (forall g, In g G' -> F g) /\
    covers G' (fun f => F f /\ exists g, In g G /\ near f g) (2 * a)) as (G' & ? & ? & H').
  { exists G'. repeat split; [lra | | easy]. intros f Hf. apply H'. split; [easy | now apply HG]. }
  clear. induction G as [| g G (G' & Hsize & Hinside & IH)].
  - exists []. repeat split; [lra | easy |]. now intros f (_ & g & [] & _).
  - destruct (classic (exists h, F h /\ near h g)) as [(h & Hh & Hnear) | Hnone].
    + exists (h :: G'). rewrite !size_cons. repeat split; [lra | intros ? [<- | ?]; auto |].
      intros f (Hf & g' & [<- | Hg'] & Hfg).
      * exists h. split; [now left |]. intros x. specialize (Hnear x). specialize (Hfg x).
        rewrite abs_le in *. lra.
      * destruct (IH f) as (h' & ? & ?); [eauto |]. exists h'. simpl. auto.
    + exists G'. rewrite size_cons. repeat split; [lra | easy |].
      intros f (Hf & g' & [<- | Hg'] & Hfg); [destruct Hnone | apply IH]; eauto.
Qed.

Lemma cover_part {X} (F F' : (X -> R) -> Prop) a n : (forall f, F f -> F' f) ->
  has_cover F' a n -> has_cover F a n.
Proof. intros HF (G & ? & HG). exists G. split; [easy |]. intros f ?. auto. Qed.

Theorem proper_cover_holds : proper_cover.
Proof.
  intros X k L γ N F HL Hγ Hnet HF. unfold proper_cover_size.
  replace (γ / 4) with (2 * ((L + 1) * net_scale L (γ / 2))) by (unfold net_scale; field; lra).
  apply cover_inside, (cover_part _ _ _ _ HF), grid_cover; auto;
    unfold net_scale; [destruct Hγ; positive |].
  apply le_div; [lra |]. field_simplify; [nra | lra].
Qed.

Fixpoint tuples {A} (l : list A) (k : nat) : list (list A) :=
  match k with O => [[]] | S k => pairs cons l (tuples l k) end.

Lemma tuples_size {A} (l : list A) k : size (tuples l k) = size l ^ k.
Proof. induction k; simpl; [easy | now rewrite pairs_size, IHk]. Qed.

Lemma snap {X : space} e (net : list X) : (forall x, exists c, In c net /\ d x c <= e) ->
  forall l, exists l', In l' (tuples net (length l)) /\ moved e l l'.
Proof.
  intros Hnet. induction l as [| p l (l' & ? & ?)].
  - exists []. split; [now left | constructor].
  - destruct (Hnet p) as (c & ? & ?). exists (c :: l').
    split; [now apply pairs_member | now constructor].
Qed.

Lemma moved_split {X : space} e (a b l : list X) : moved e (a ++ b) l ->
  moved e a (firstn (length a) l) /\ moved e b (skipn (length a) l).
Proof.
  unfold moved. revert l. induction a; simpl; intros l H; [auto |].
  inversion H as [| ? ? ? ? ? Hrest]. destruct (IHa _ Hrest). auto.
Qed.

Theorem parametric_cover_holds : parametric_cover.
Proof.
  intros X k L a N Hk HL (net & Hn & Hnet). unfold log_parametric_cover_size.
  set (e := snap_scale L a) in *.
  exists (pairs (fun t l x => moved_total (firstn t l) (skipn t l) x
                              - moved_total (skipn t l) (firstn t l) x)
                (seq 1 (k - 1)) (tuples net k)). split.
  - rewrite pairs_size, tuples_size, exp_plus. unfold size at 1.
    rewrite seq_length, minus_INR by lia. pose proof (le_INR _ _ Hk) as H2. simpl in *.
    rewrite exp_ln by lra. apply Rmult_le_compat_l; [lra |].
    destruct (size_nonneg net) as [Hsize | <-]; [| rewrite pow_i by lia; left; positive].
    fold (Rpower (N e) (INR k)). rewrite Rpower_pow by lra. apply pow_incr. lra.
  - intros f (Π & <- & HΠ & ->).
    destruct (snap e net Hnet (positives Π ++ negatives Π)) as (l & Hl & [Hp Hq]%moved_split).
    rewrite app_length in Hl. eexists. split.
    + apply pairs_member with (a := length (positives Π)); [| exact Hl].
      apply in_seq. destruct Π as [[|] [|] [? ?] ?]; try easy. unfold count. simpl. lia.
    + intros x. destruct (radii_range Π) as [H1 H2].
      apply (total_stable e x _ _ _ _ Hp Hq), abs_le in H1.
      apply (total_stable e x _ _ _ _ Hq Hp), abs_le in H2.
      destruct (Hnet x) as (c & _ & Hc). pose proof (d_nonneg x c).
      assert (3 * e * lipschitz_bound Π <= 3 * e * L) by (apply Rmult_le_compat_l; lra).
      assert (3 * e * L = a) by (unfold e, snap_scale; field; lra).
      apply abs_le. unfold discriminant, lipschitz_bound in *. lra.
Qed.
