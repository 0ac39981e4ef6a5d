thalweg_layer(USES analyses/framework analyses/study/report)
