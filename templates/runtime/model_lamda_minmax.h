/* The min-max connective: the global adequacy is exigency * min(m) + (1 - exigency) * max(m).
 * A connective joins marginal adequacies into a model_joint, and gives that a rank by which classes are compared. */

/* Gaussians far from every class all give 0, so their rank has a low word that breaks the tie. */
#if MODEL_GAUSSIAN_TERMS
typedef uint32_t model_rank;
#else
typedef uint16_t model_rank;
#endif

/* Of costs and deviations, only the two extremes need turning into memberships. */
typedef struct {
    uint16_t least, most;
    uint16_t least_cost, most_cost;
    uint32_t least_deviation, most_deviation;
} model_joint;

#define MODEL_NOTHING_JOINED {MODEL_FULL, 0, UINT16_MAX, 0, UINT32_MAX, 0}

MODEL_INLINE void model_join(model_joint *joint, uint16_t membership)
{
    if (membership < joint->least) joint->least = membership;
    if (membership > joint->most) joint->most = membership;
}

MODEL_INLINE void model_join_cost(model_joint *joint, uint16_t cost)
{
    if (cost < joint->least_cost) joint->least_cost = cost;
    if (cost > joint->most_cost) joint->most_cost = cost;
}

MODEL_INLINE void model_join_deviation(model_joint *joint, uint32_t deviation)
{
    if (deviation < joint->least_deviation) joint->least_deviation = deviation;
    if (deviation > joint->most_deviation) joint->most_deviation = deviation;
}

static inline uint16_t model_gaussian_cost(uint32_t deviation)
{
    if ((uint16_t)(deviation >> 16) >= 2048) return MODEL_MAX_COST;
    uint16_t cost = model_near_gaussian_cost(deviation);
    return cost < MODEL_MAX_COST ? cost : MODEL_MAX_COST;
}

MODEL_INLINE uint16_t model_power(uint16_t cost)
{
    return MODEL_FOR_SPEED && !MODEL_HAS_GENERAL_ROUTE ? model_membership_inline(cost) : model_membership_of(cost);
}

MODEL_INLINE model_rank model_rank_of(model_joint joint)
{
    if (MODEL_BINOMIAL_TERMS == MODEL_TERM_COUNT) {
        joint.most = model_power(joint.least_cost);
        joint.least = model_power(joint.most_cost);
    } else if (MODEL_BINOMIAL_TERMS && joint.least_cost <= joint.most_cost) {
        model_join(&joint, model_power(joint.least_cost));
        model_join(&joint, model_power(joint.most_cost));
    }
    if (MODEL_GAUSSIAN_TERMS == MODEL_TERM_COUNT) {
        joint.most = model_power(model_gaussian_cost(joint.least_deviation));
        joint.least = model_power(model_gaussian_cost(joint.most_deviation));
    } else if (MODEL_GAUSSIAN_TERMS && joint.least_deviation <= joint.most_deviation) {
        model_join(&joint, model_power(model_gaussian_cost(joint.least_deviation)));
        model_join(&joint, model_power(model_gaussian_cost(joint.most_deviation)));
    }
    uint16_t adequacy = joint.most - model_scale(joint.most - joint.least, MODEL_EXIGENCY);
    if (!MODEL_GAUSSIAN_TERMS) return adequacy;
    uint32_t decisive = MODEL_EXIGENCY == UINT16_MAX ? joint.most_deviation : joint.least_deviation;
    return (model_rank)((uint32_t)adequacy << 16 | ~decisive >> 16);
}

MODEL_INLINE uint16_t model_adequacy_of(model_rank rank)
{
    return (uint16_t)(rank >> (MODEL_GAUSSIAN_TERMS ? 16 : 0));
}
