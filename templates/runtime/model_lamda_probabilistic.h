/* The probabilistic connective: the global adequacy is exigency * product(m) + (1 - exigency) (1 - product(1 - m)),
 * which is 1 - exigency + 2^-gain - 2^-loss. Both powers underflow, so classes are ranked by their costs. */

typedef uint32_t model_rank;

typedef struct {
    uint32_t gain, loss;
} model_joint;

#define MODEL_NOTHING_JOINED {MODEL_EXIGENCY_COSTS}
#define MODEL_TOP_RANK 2147483647ul
#define MODEL_MAX_GAUSSIAN_COST 2097152ul

static inline uint16_t model_power(uint32_t cost)
{
    return cost < MODEL_MAX_COST ? model_membership_of((uint16_t)cost) : 0;
}

static inline uint32_t model_gaussian_cost(uint32_t deviation)
{
    uint16_t high = (uint16_t)(deviation >> 16);
    if (high > 11585) return MODEL_MAX_GAUSSIAN_COST; /* which the next line would exceed */
    if (high >= 2048) return (uint32_t)high * high >> 6;
    return model_near_gaussian_cost(deviation);
}

MODEL_INLINE void model_join(model_joint *joint, uint16_t membership)
{
    joint->gain += model_cost_of(membership);
    if (MODEL_EXIGENCY != UINT16_MAX) joint->loss += model_cost_of(MODEL_FULL - membership);
}

MODEL_INLINE void model_join_cost(model_joint *joint, uint32_t cost)
{
    joint->gain += cost;
    if (MODEL_EXIGENCY != UINT16_MAX) joint->loss += model_cost_of(MODEL_FULL - model_power(cost));
}

MODEL_INLINE void model_join_deviation(model_joint *joint, uint32_t deviation)
{
    model_join_cost(joint, model_gaussian_cost(deviation));
}

static inline model_rank model_rank_of(model_joint joint)
{
    bool gains = joint.gain < joint.loss;
    uint32_t cost = gains ? joint.gain : joint.loss;
    cost += model_cost_of(MODEL_FULL - model_power(joint.gain + joint.loss - 2 * cost));
    return gains ? MODEL_TOP_RANK - cost : cost;
}

static inline uint16_t model_adequacy_of(model_rank rank)
{
    uint16_t rest = (UINT16_MAX - MODEL_EXIGENCY) >> 1;
    bool gains = rank > MODEL_TOP_RANK / 2;
    uint16_t change = model_power(gains ? MODEL_TOP_RANK - rank : rank);
    if (gains) return change < MODEL_FULL - rest ? rest + change : MODEL_FULL;
    return change < rest ? rest - change : 0;
}
