"""The papers that the methods come from."""

AL_AZANI = (
    "Al-Azani S, Alkhnbashi OS, Ramadan E, Alfarraj M (2024). Gene expression-based cancer classification "
    "for handling the class imbalance problem and curse of dimensionality. Int J Mol Sci 25(4):2102."
)
YAQOOB = (
    "Yaqoob A, Mir MA, Jagannadha Rao GVV, Tejani GG (2024). Transforming cancer classification: the role "
    "of advanced gene selection. Diagnostics 14(23):2632."
)
FAYYAD = (
    "Fayyad UM, Irani KB (1993). Multi-interval discretization of continuous-valued attributes for "
    "classification learning. Proc IJCAI-93:1022–1027."
)
SMYTH = (
    "Smyth GK (2004). Linear models and empirical Bayes methods for assessing differential expression in "
    "microarray experiments. Stat Appl Genet Mol Biol 3:Article 3."
)
GUYON = (
    "Guyon I, Weston J, Barnhill S, Vapnik V (2002). Gene selection for cancer classification using "
    "support vector machines. Mach Learn 46:389–422."
)
CHAWLA = (
    "Chawla NV, Bowyer KW, Hall LO, Kegelmeyer WP (2002). SMOTE: synthetic minority over-sampling "
    "technique. J Artif Intell Res 16:321–357."
)
HAN = (
    "Han H, Wang WY, Mao BH (2005). Borderline-SMOTE: a new over-sampling method in imbalanced data sets "
    "learning. Advances in Intelligent Computing:878–887."
)
NGUYEN = (
    "Nguyen HM, Cooper EW, Kamei K (2011). Borderline over-sampling for imbalanced data classification. "
    "Int J Knowl Eng Soft Data Paradig 3(1):4–21."
)
DOUZAS = (
    "Douzas G, Bacao F, Last F (2018). Improving imbalanced learning through a heuristic oversampling "
    "method based on k-means and SMOTE. Inf Sci 465:1–20."
)
CORTES = "Cortes C, Vapnik V (1995). Support-vector networks. Mach Learn 20:273–297."
BREIMAN_FOREST = "Breiman L (2001). Random forests. Mach Learn 45:5–32."
BREIMAN_BAGGING = "Breiman L (1996). Bagging predictors. Mach Learn 24:123–140."
FRIEDMAN = "Friedman JH (2001). Greedy function approximation: a gradient boosting machine. Ann Stat 29:1189–1232."
CHEN = "Chen T, Guestrin C (2016). XGBoost: a scalable tree boosting system. Proc KDD 2016:785–794."
TSAMARDINOS = (
    "Tsamardinos I, Greasidou E, Borboudakis G (2018). Bootstrapping the out-of-sample predictions for "
    "efficient and accurate cross-validation. Mach Learn 107:1895–1922."
)
NOGUEIRA = (
    "Nogueira S, Sechidis K, Brown G (2018). On the stability of feature selection algorithms. "
    "J Mach Learn Res 18(174):1–54."
)
OJALA = (
    "Ojala M, Garriga GC (2010). Permutation tests for studying classifier performance. J Mach Learn Res 11:1833–1863."
)
