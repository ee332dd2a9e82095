"""The C for inputs, shapes, operators, weighted averages and classes. Each follows its namesake in the engine."""

BEST_GUESS = (
    "How well each rule's conditions hold on average, and a hair more for each condition. "
    "This settles a tie or a best guess."
)

RULE_HELPERS = r"""
/* A missing number is NAN. Unlike fmin and fmax, these two keep it missing. */
static double lesser(double a, double b) { return a < b || isnan(a) ? a : b; }

static double greater(double a, double b) { return a > b || isnan(a) ? a : b; }

static double clamped(double x, double low, double high) { return x < low ? low : x > high ? high : x; }

static double if_missing(double x, double instead) { return isnan(x) ? instead : x; }

static double squared(double x) { return x * x; }

/* A float cannot hold 0.1. The float nearest to a corner of a set or a range stands for that corner. */
static double snapped(float input, const double *corners, int count)
{
    for (int i = 0; i < count; i++)
        if (input == (float)corners[i]) return corners[i];
    return input;
}

static double read_number(double x, double low, double high, int *flags)
{
    *flags = !isfinite(x) ? @MISSING_INPUT : x < low || x > high ? @OUT_OF_RANGE : 0;
    return isfinite(x) ? x : NAN;
}

static double read_category(double x, int count, int *flags)
{
    *flags = x >= 0 && x < count && x == floor(x) ? 0 : @MISSING_INPUT;
    return *flags ? NAN : x;
}

static double by_category(double x, const double *values) { return isnan(x) ? x : values[(int)x]; }

static double right_shoulder(double x, double left, double top)
{
    return x >= top ? 1 : x <= left ? 0 : (x - left) / (top - left);
}

static double left_shoulder(double x, double top, double right)
{
    return x <= top ? 1 : x >= right ? 0 : (right - x) / (right - top);
}

static double trapezoid(double x, double left, double top_left, double top_right, double right)
{
    return x < top_left ? right_shoulder(x, left, top_left) : left_shoulder(x, top_right, right);
}

static double triangle(double x, double left, double top, double right)
{
    return trapezoid(x, left, top, top, right);
}

static double singleton(double x, double value) { return isnan(x) ? x : x == value; }

/* Lines between (place, degree) pairs, level beyond the ends. A vertical edge has the degree of its top. */
static double polyline(double x, int count, const double *pair)
{
    const double *end = pair + 2 * count, *next = pair;
    double top = 0;
    if (isnan(x)) return x;
    while (next < end && next[0] < x) next += 2;
    if (next == end) return next[-1];
    if (next[0] > x && next == pair) return next[1];
    if (next[0] > x) return next[-1] + (next[1] - next[-1]) * ((x - next[-2]) / (next[0] - next[-2]));
    for (; next < end && next[0] == x; next += 2) top = greater(top, next[1]);
    return top;
}

static double log_gaussian(double x, double centre, double width)
{
    return -0.5 * squared((x - centre) / width);
}

static double gaussian(double x, double centre, double width) { return exp(log_gaussian(x, centre, width)); }

static double log_two_sided_gaussian(double x, double left, double left_width, double right, double right_width)
{
    return log_gaussian(lesser(x, left), left, left_width) + log_gaussian(greater(x, right), right, right_width);
}

static double two_sided_gaussian(double x, double left, double left_width, double right, double right_width)
{
    return exp(log_two_sided_gaussian(x, left, left_width, right, right_width));
}

static double log_spike(double x, double centre, double width) { return -fabs(10 * (x - centre) / width); }

static double spike(double x, double centre, double width) { return exp(log_spike(x, centre, width)); }

/* log(exp(a) + exp(b)) */
static double log_sum(double a, double b)
{
    return a == b ? a + log(2.0) : greater(a, b) + log(1 + exp(-fabs(a - b)));
}

static double bell(double x, double centre, double width, double steepness)
{
    return 1 / (1 + pow(fabs((x - centre) / width), 2 * steepness));
}

static double log_bell(double x, double centre, double width, double steepness)
{
    return -log_sum(0, 2 * steepness * log(fabs((x - centre) / width)));
}

static double sigmoid(double x, double centre, double slope) { return 1 / (1 + exp(-slope * (x - centre))); }

static double log_sigmoid(double x, double centre, double slope) { return -log_sum(0, -slope * (x - centre)); }

static double sigmoid_difference(double x, double left, double left_slope, double right, double right_slope)
{
    return fabs(sigmoid(x, left, left_slope) - sigmoid(x, right, right_slope));
}

static double sigmoid_product(double x, double left, double left_slope, double right, double right_slope)
{
    return sigmoid(x, left, left_slope) * sigmoid(x, right, right_slope);
}

static double extremely(double a) { return a <= 0.5 ? 2 * squared(a) : 1 - 2 * squared(1 - a); }

static double seldom(double a) { return a <= 0.5 ? sqrt(a / 2) : 1 - sqrt(fabs(1 - a) / 2); }

static double anything(double a) { (void)a; return 1; }

static double s_curve(double x, double left, double top) { return extremely(right_shoulder(x, left, top)); }

static double z_curve(double x, double top, double right) { return extremely(left_shoulder(x, top, right)); }

static double pi_curve(double x, double left, double top_left, double top_right, double right)
{
    return s_curve(x, left, top_left) * z_curve(x, top_right, right);
}

static double concave(double x, double middle, double top)
{
    return 1 / (1 + greater((top - x) / (top - middle), 0));
}

static double cosine(double x, double centre, double width)
{
    return (1 + cos(6.283185307179586 * clamped((x - centre) / width, -0.5, 0.5))) / 2;
}

/* A formula's value at x as a degree: within 0 and 1, and 0 where it is undefined. */
static double as_degree(double x, double value) { return isnan(x) ? x : clamped(if_missing(value, 0), 0, 1); }

static double and_min(double a, double b) { return lesser(a, b); }

static double and_product(double a, double b) { return a * b; }

static double and_bounded(double a, double b) { return greater(a + b - 1, 0); }

static double and_einstein(double a, double b) { return a * b / (2 - (a + b - a * b)); }

static double and_hamacher(double a, double b) { return a + b - a * b == 0 ? 0 : a * b / (a + b - a * b); }

static double and_drastic(double a, double b) { return greater(a, b) < 1 ? 0 : lesser(a, b); }

static double or_max(double a, double b) { return greater(a, b); }

static double or_sum(double a, double b) { return a + b; }

static double or_probor(double a, double b) { return a + b * (1 - a); }

static double or_bounded(double a, double b) { return lesser(a + b, 1); }

static double or_einstein(double a, double b) { return (a + b) / (1 + a * b); }

/* (a + b - 2ab) / (1 - ab), arranged so that it keeps its digits near 1. */
static double or_hamacher(double a, double b)
{
    const double below = 1 - a + a * (1 - b);
    return below == 0 ? 1 : (a * (1 - b) + b * (1 - a)) / below;
}

static double or_drastic(double a, double b) { return lesser(a, b) > 0 ? 1 : greater(a, b); }

static double log_and_min(double a, double b) { return lesser(a, b); }

static double log_and_product(double a, double b) { return a + b; }

static double log_and_bounded(double a, double b) { return log(and_bounded(exp(a), exp(b))); }

static double log_and_einstein(double a, double b) { return a + b - log(1 + (exp(a) - 1) * (exp(b) - 1)); }

static double log_and_hamacher(double a, double b)
{
    return a + b == -INFINITY ? a + b : a + b - log_sum(a, b + log(1 - exp(lesser(a, 0))));
}

static double log_and_drastic(double a, double b) { return greater(a, b) < 0 ? -INFINITY : lesser(a, b); }

/* Below this total, strengths are about to lose digits to underflow: 1e-200 with 64-bit doubles. */
#define FAINT pow(DBL_MIN, 0.65)

/* But for the maximum, every OR of tiny degrees is their sum. */
static double log_or(double truth, double log_of_sum) { return truth > sqrt(FAINT) ? log(truth) : log_of_sum; }

/* Turn the logarithms of strengths into shares of the strongest. */
static void rescale(double *logs, int count)
{
    double strongest = -INFINITY;
    for (int i = 0; i < count; i++) strongest = greater(strongest, logs[i]);
    for (int i = 0; i < count; i++) logs[i] = exp(logs[i] - (isfinite(strongest) ? strongest : 0));
}

static double summed(const double *values, int count)
{
    double total = 0;
    for (int i = 0; i < count; i++) total += values[i];
    return total;
}

/* A value that is undefined where its rule does not fire does no harm. */
static double weighted_sum(const double *weights, const double *values, int count)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        if (weights[i] != 0) total += weights[i] * values[i];
    return total;
}

static double weighted_average(const double *weights, const double *values, int count)
{
    return weighted_sum(weights, values, count) / summed(weights, count);
}

/* Where a monotone set has this degree. */
static double invert_ramp(double degree, double foot, double top) { return foot + (top - foot) * degree; }

static double invert_curve(double degree, double foot, double top)
{
    return invert_ramp(seldom(degree), foot, top);
}

static double invert_sigmoid(double degree, double centre, double slope)
{
    return centre + (log(degree) - log(1 - degree)) / slope;
}

static double invert_concave(double degree, double middle, double top)
{
    return top - (top - middle) * (1 / degree - 1);
}

static double within_reach(double x, double low, double high) { return isinf(x) ? clamped(x, low, high) : x; }

#define TIE_TOLERANCE 1e-9

/* The class with the highest degree. A tie goes to the closest class, then to the more frequent. */
static double winning_class(const double *degree, const double *closeness, const double *frequency, int count,
    int *flags)
{
    double highest = -INFINITY, closest = 0;
    int leaders = 0, any = 0, best = -1;
    for (int i = 0; i < count; i++) highest = greater(highest, degree[i]);
    for (int i = 0; i < count; i++) {
        any |= degree[i] != 0;
        if (degree[i] >= highest - TIE_TOLERANCE) {
            leaders++;
            closest = greater(closest, closeness[i]);
        }
    }
    for (int i = 0; i < count; i++)
        if (degree[i] >= highest - TIE_TOLERANCE && closeness[i] >= closest - TIE_TOLERANCE)
            if (best < 0 || frequency[i] > frequency[best]) best = i;
    if (leaders > 1 && any) *flags |= @TIED;
    return best < 0 ? NAN : (double)best;
}

/* Add the flags that an output takes from those that feed it, and the reason for a missing value. */
static int explained(int flags, double value, int feeders)
{
    flags |= feeders & (isnan(value) ? @NO_RULE | @FALLBACK : @FALLBACK);
    return isnan(value) && !(flags & (@NO_RULE | @MISSING_INPUT)) ? flags | @UNDEFINED : flags;
}

/* Where the rules give no value, take another. Nothing stands in for a missing input. */
static double or_else(double value, double instead, int *flags)
{
    if (!isnan(value) || isnan(instead) || !(*flags & (@NO_RULE | @UNDEFINED))) return value;
    *flags |= @FALLBACK;
    return instead;
}
"""
