thalweg_layer(USES analyses/framework analyses/wqi/report)
